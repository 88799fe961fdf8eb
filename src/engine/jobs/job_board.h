#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <thread>

#include "engine/jobs/answerer.h"
#include "engine/jobs/job.h"
#include "engine/jobs/rate.h"
#include "engine/service_settings.h"

namespace trawl::engine {

/// The long queries of a service: those that are queued, running and lately done. Safe on any
/// thread. See Service for what each call promises.
///
/// A running job has a thread of its own, of low priority. While it waits for its rate to allow
/// more rows it does not count as running, so that throttled jobs keep nobody else queued.
class JobBoard {
 public:
  /// All three must outlive this.
  JobBoard(const ServiceSettings& settings, Answerer& answerer, Quotas& quotas);
  ~JobBoard();

  JobStatus submit(Request request, JobOptions options);
  std::optional<JobStatus> find(std::string_view key) const;
  std::vector<JobStatus> list() const;
  bool abort(std::string_view key);

  /// How many are queued, and how many have started.
  std::pair<size_t, size_t> load() const;

 private:
  class Job;
  using Lock = std::unique_lock<std::mutex>;
  using Shared = std::shared_ptr<Job>;

  /// So many times `long_queries_at_once` may have started, counting those that wait.
  static constexpr size_t kStartedPerRunning = 8;

  bool may_start() const;
  void call_worker();
  Shared take_next();
  void work();
  JobStatus finish(const Shared& job, Answer answer, Lock& lock);
  void forget_old();
  Shared find_job(std::string_view key) const;

  const ServiceSettings& settings_;
  Answerer& answerer_;
  Quotas& quotas_;
  const uint64_t key_prefix_;

  mutable std::mutex mutex_;  ///< For all below, and for each job's status.
  uint64_t submitted_ = 0;
  std::deque<Shared> queued_;
  std::vector<Shared> started_;
  size_t paused_ = 0;
  std::deque<Shared> done_;  ///< Oldest first.
  std::deque<Shared> kept_;  ///< Those done that keep their rows.
  size_t kept_bytes_ = 0;

  std::vector<std::thread> workers_;
  size_t idle_workers_ = 0;
  std::condition_variable work_waiting_;
  bool closing_ = false;
};

}  // namespace trawl::engine
