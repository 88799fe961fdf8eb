#pragma once

#include <chrono>
#include <optional>

#include "exec/run.h"

namespace trawl::engine {

struct ServiceSettings {
  bool plan_cache_enabled = true;
  size_t plan_cache_capacity = 10'000;  ///< From 1 to 100,000.
  bool result_cache_enabled = true;
  size_t result_cache_bytes = size_t{256} << 20;

  std::chrono::nanoseconds short_timeout = std::chrono::seconds(1);
  std::optional<std::chrono::nanoseconds> long_timeout;
  size_t single_query_threads = 0;  ///< 0 for every core.
  size_t long_queries_at_once = 8;
  size_t queue_length = 1000;  ///< How many more may be unfinished.
  size_t query_max_done = 100;
  /// For the rows that finished jobs keep. The oldest jobs go first, but never the newest.
  size_t kept_result_bytes = size_t{1} << 30;
  /// For one query's work, and as much again for its rows.
  size_t query_memory = MemoryBudget::default_limit() / 16;
  const builtins::OuiTable* oui = nullptr;
};

}  // namespace trawl::engine
