#pragma once

#include <memory>

#include "engine/jobs/job.h"
#include "engine/rights.h"
#include "engine/service_settings.h"

namespace trawl::engine {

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

  /// Counts other work against a user's quota, and returns when that allows more.
  std::chrono::steady_clock::time_point charge(const std::string& user, uint64_t records);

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
