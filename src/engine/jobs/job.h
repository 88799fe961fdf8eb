#pragma once

#include <functional>
#include <stdexcept>

#include "engine/request.h"

namespace trawl::engine {

class Overseer;

/// The service takes no more work from this caller just now: the queue is full, or the user is
/// over their quota. Asking again later may succeed.
class Busy : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Where a long query stands.
struct JobStatus {
  enum class Phase : uint8_t { kQueued, kRunning, kDone };

  std::string key;  ///< Hex digits, which no other job of any process has had.
  std::string user;
  std::string label;  ///< JobOptions::label.
  std::shared_ptr<const Query> query;
  Phase phase = Phase::kQueued;
  std::chrono::system_clock::time_point submitted;
  std::chrono::nanoseconds time_queued{};
  std::chrono::nanoseconds runtime{};
  std::optional<std::chrono::nanoseconds> timeout;
  double records_per_second = 0;
  double progress = 0;  ///< From 0 to 1.
  uint64_t rows = 0;    ///< So far.
  /// Once done. It has the rows only if the job keeps them.
  std::optional<Answer> answer;
};

struct JobOptions {
  std::string label;  ///< For the caller to know the job by, such as its network and snapshot.
  /// Whether the rows are to be fetched later, through `job`. So many such jobs are kept as
  /// `query_max_done` says, however many others finish.
  bool keeps_rows = false;
  /// Called once, with the rows, on any thread and perhaps before `submit` returns. It must be
  /// quick and must not throw.
  std::function<void(const JobStatus&)> on_done;
  /// If set, what the job does in place of answering its request with a table. It may throw.
  std::function<void(const exec::RunOptions&, Overseer&)> work;
};

}  // namespace trawl::engine
