#pragma once

#include <functional>
#include <memory>
#include <stdexcept>

#include "engine/request.h"
#include "engine/rights.h"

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
};

/// Runs queries for many callers, through both caches (docs/caches.md). Safe on any thread.
class Service {
 public:
  /// Throws an Error of kind kUsage for a setting that is out of range.
  explicit Service(const ServiceSettings& settings);

  /// Aborts every job, and waits for them.
  ~Service();

  /// Query::prepare through the plan cache, on the caller's thread.
  std::shared_ptr<const Query> prepare(QueryText text, QueryOptions options);

  /// engine::restrict, remembered for the datasets and rights that were used last.
  Dataset restrict(const Dataset& whole, const Rights& rights);

  /// Runs a short query on the caller's thread, which needs 8 MB of stack. Throws only Busy.
  Answer run_short(const Request& request);

  /// Queues a long query, to run on threads that yield to short ones. Throws only Busy.
  JobStatus submit(Request request, JobOptions options);

  std::optional<JobStatus> job(std::string_view key) const;

  /// Those that are unfinished and the last `query_max_done` that finished, newest first.
  std::vector<JobStatus> jobs() const;

  /// Whether there was such a job, still unfinished. It ends soon after.
  bool abort(std::string_view key);

  /// Caps the rows per second of all a user's queries together; 0 lifts the cap. Long queries slow
  /// down to it, and short ones are refused while it is exceeded.
  void set_quota(const std::string& user, double records_per_second);

  struct Load {
    CacheSize plans;
    CacheSize results;
    size_t queued = 0;
    size_t running = 0;
  };
  Load load() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace trawl::engine
