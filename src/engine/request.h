#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/dataset.h"
#include "engine/query.h"
#include "output/table.h"

namespace trawl::engine {

/// A query to run for somebody.
struct Request {
  std::shared_ptr<const Query> query;  ///< One that compiled.
  Dataset data;                        ///< Already restricted to the user's rights.
  std::string user;
  /// In place of the service's default. Time spent queued does not count.
  std::optional<std::chrono::nanoseconds> timeout;
  double records_per_second = 0;  ///< A cap on a long query's rows; 0 for none.
  bool profile = false;           ///< The query then really runs, whatever is cached.
  bool use_cache = true;
};

enum class Outcome : uint8_t {
  kOk,
  kUserError,  ///< The query raised an error, reached a limit, or read what the user may not.
  kTimedOut,
  kAborted,
  kSystemError,  ///< The data could not be read.
};

/// What came of a request.
struct Answer {
  Outcome outcome = Outcome::kOk;
  std::shared_ptr<const output::Table> rows;  ///< Null unless the outcome is kOk.
  std::string message;                        ///< Empty if it is.
  std::optional<syntax::Span> span;           ///< Of the failure, in the request's own query.
  CacheUse result_cache = CacheUse::kOff;
  /// Without time spent queued or throttled. For a hit, that of the run which made the rows.
  std::chrono::nanoseconds runtime{};
  size_t bytes = 0;  ///< Roughly the memory that the rows hold.
  std::vector<exec::StepProfile> profile;
};

}  // namespace trawl::engine
