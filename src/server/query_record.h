#pragma once

#include "engine/request.h"

namespace trawl::server {

/// A query that has ended, for the log and the metrics.
struct QueryRecord {
  std::string_view user;
  std::string_view snapshot_id;
  std::string_view query_id;  ///< Empty unless it came from the library.
  const engine::Query& query;
  const engine::Answer& answer;  ///< A user's error, if it did not compile.
  bool is_short = false;
  std::chrono::nanoseconds latency{};  ///< Since the request came.

  size_t rows() const { return answer.rows ? answer.rows->size() : 0; }
};

/// A request in logical SQL that has ended. Each of its steps was a query too.
struct SqlRecord {
  std::string_view user;
  std::string_view snapshot_id;
  std::string_view sql;
  std::string_view plan;  ///< Empty if it could not be planned.
  const engine::Answer& answer;
  std::chrono::nanoseconds latency{};
};

/// By engine::Outcome.
inline constexpr std::array<std::string_view, 5> kOutcomeNames{"OK", "USER_ERROR", "TIMED_OUT",
                                                               "ABORTED", "SYSTEM_ERROR"};

inline std::string_view name_of(engine::Outcome outcome) {
  return kOutcomeNames[static_cast<size_t>(outcome)];
}

}  // namespace trawl::server
