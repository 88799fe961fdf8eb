#pragma once

#include <optional>
#include <span>
#include <string_view>

#include "server/accounts.h"

namespace trawl::server {

class Call;

struct Route {
  /// Where and when its handler runs.
  enum class Way : uint8_t {
    kQuick,   ///< On the I/O thread, so it must not wait or work for long.
    kWorker,  ///< On a worker.
    kUpload,  ///< On a worker, before the body is read.
  };

  std::string_view method;
  std::string_view path;       ///< A part in braces matches anything.
  std::optional<Level> level;  ///< The least that may call it; none if it needs no login.
  Way way;
  /// Replies, now or later, or throws.
  void (*handle)(Call&);
};

/// The first that matches is taken. api/openapi.json describes each.
std::span<const Route> routes();

}  // namespace trawl::server
