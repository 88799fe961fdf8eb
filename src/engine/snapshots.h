#pragma once

#include <string>

#include "ingest/ingest.h"

namespace trawl::engine {

/// Where a network's data comes from.
struct Origin {
  std::string location;  ///< `PATH[@NAME]`; see ingest::open_snapshot.
  bool demo = false;     ///< The built-in network, whatever the location.

  bool is_given() const { return demo || !location.empty(); }
};

inline ingest::Opened open_snapshot(const Origin& origin, const ingest::Options& options) {
  return origin.demo ? ingest::open_demo(options) : ingest::open_snapshot(origin.location, options);
}

inline ingest::Imported import_snapshot(const Origin& origin, const std::string& store,
                                        const std::string& name, const ingest::Options& options) {
  return origin.demo ? ingest::import_demo(store, name, options)
                     : ingest::import_snapshot(origin.location, store, name, options);
}

}  // namespace trawl::engine
