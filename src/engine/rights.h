#pragma once

#include <string>

#include "engine/dataset.h"
#include "exec/run.h"

namespace trawl::engine {

/// What a caller may read of a network.
struct Rights {
  /// An NQE condition on `device`. To the caller, only the devices for which it is true exist.
  std::string device_filter;
  /// Whether configurations and the output of commands may be read.
  bool raw_text = true;

  bool is_everything() const { return device_filter.empty() && raw_text; }
};

/// Throws an Error of kind kUsage that says what is wrong with a filter, and where.
void check_device_filter(const std::string& condition,
                         const std::shared_ptr<const Catalog>& catalog = {});

/// The same only for the same rights.
std::string to_text(const Rights& rights);

/// `whole` as a caller with these rights sees it. The filter runs once, here. If it fails, the
/// Error tells nothing of the data.
Dataset restrict(const Dataset& whole, const Rights& rights, const exec::RunOptions& run);

}  // namespace trawl::engine
