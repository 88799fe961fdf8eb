#pragma once

#include <mutex>

#include "cli/console.h"

namespace trawl::server {

/// Tells whoever runs the server, from any thread.
inline void warn(std::string_view message) {
  static std::mutex mutex;
  const std::scoped_lock lock(mutex);
  cli::print_warning(message);
}

}  // namespace trawl::server
