#pragma once

#include <deque>
#include <optional>

#include "ingest/annotate/cve_database.h"
#include "ingest/annotate/inventory.h"

namespace trawl::ingest {

/// Adds what the user's inventory and CVE files say to boxed records, whatever their source.
class Annotations {
 public:
  /// Reads the files that the options name.
  Annotations(const Options& options, unsigned workers);

  /// The result lasts until the worker's next call.
  Word apply_to_device(unsigned worker, Word device);

  // These come after the last device.
  Word apply_to_network(Word network);
  std::vector<Note> notes() const;

 private:
  std::optional<Inventory> inventory_;
  std::optional<CveDatabase> cves_;
  std::deque<Arena> arenas_;
};

}  // namespace trawl::ingest
