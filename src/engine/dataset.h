#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "engine/sets/sets_read.h"
#include "value/catalog.h"
#include "value/view.h"

namespace trawl::engine {

/// Where the mutable data of one set stands.
struct SetVersion {
  std::string name;
  std::string version;  ///< Empty if it has never been written.
  /// When the first of its records expires, and with it all that was computed from them.
  std::optional<std::chrono::system_clock::time_point> expires;
};

/// What a query runs on.
struct Dataset {
  std::shared_ptr<const View> view;
  /// The same for two datasets only if they differ in nothing but their mutable data.
  std::string version;
  std::vector<SetVersion> sets;
  /// What queries are to be compiled with; null for the plain data model.
  std::shared_ptr<const Catalog> catalog;

  /// The same for two datasets only if a query that reads these sets gives the same rows on both.
  std::string version_for(const SetsRead& read) const;

  /// The first time at which one of these sets will be out of date.
  std::optional<std::chrono::system_clock::time_point> expires(const SetsRead& read) const;
};

}  // namespace trawl::engine
