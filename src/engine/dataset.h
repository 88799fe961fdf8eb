#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "value/view.h"

namespace trawl::engine {

/// What a query runs on.
struct Dataset {
  std::shared_ptr<const View> view;
  /// The same for two datasets only if every query gives the same rows on both.
  std::string version;
  /// When the first of its records expires, and with it all that was computed from them.
  std::optional<std::chrono::system_clock::time_point> expires;
};

}  // namespace trawl::engine
