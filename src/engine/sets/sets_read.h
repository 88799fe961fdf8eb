#pragma once

#include <string>
#include <vector>

#include "plan/plan.h"

namespace trawl::engine {

/// The data outside the snapshot that a query's rows may depend on.
struct SetsRead {
  /// `devices` and `endpoints` if it reads their tags, locations or attributes; and the extensions.
  std::vector<std::string> names;
  bool all = false;
  bool metadata = false;  ///< Whether it calls `metadata`.

  static SetsRead everything() { return {.all = true}; }

  bool is_empty() const { return !all && names.empty(); }
  bool has(std::string_view name) const;
};

/// For a plan that has not been optimized. It errs on the side of too much.
SetsRead find_sets_read(const plan::Plan& plan);

}  // namespace trawl::engine
