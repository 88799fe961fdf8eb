#include "engine/jobs/job_board.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <unordered_map>

namespace trawl::engine {
namespace {

using Clock = std::chrono::steady_clock;
using Phase = JobStatus::Phase;

uint64_t random_number() {
  std::random_device source;
  return std::uniform_int_distribution<uint64_t>()(source);
}

}  // namespace

/// The board's mutex guards all but the request, which is its worker's.
class JobBoard::Job final : public Overseer {
 public:
  Job(JobBoard& board, Request asked, JobOptions given)
      : request(std::move(asked)),
        options(std::move(given)),
        board_(board),
        user_(request.user),
        rate_(request.records_per_second) {
    status_.user = request.user;
    status_.label = options.label;
    status_.query = request.query;
    status_.submitted = std::chrono::system_clock::now();
    status_.timeout = request.timeout ? request.timeout : board.settings_.long_timeout;
    status_.records_per_second = request.records_per_second;
  }

  Request request;
  JobOptions options;

  const std::string& key() const { return status_.key; }
  const std::string& user() const { return user_; }
  uint64_t number() const { return number_; }
  size_t bytes() const { return status_.answer ? status_.answer->bytes : 0; }

  void give_number(uint64_t number) {
    number_ = number;
    status_.key = fmt::format("{:016x}{:08x}", board_.key_prefix_, number);
  }

  JobStatus status() const {
    JobStatus now = status_;
    if (now.phase == Phase::kQueued) now.time_queued = Clock::now() - since_;
    if (now.phase != Phase::kRunning) return now;
    now.runtime = pause_start_.value_or(Clock::now()) - since_ - time_paused_;
    now.progress = run_ != nullptr ? run_->progress() : reported_.value_or(rows_made_ > 0 ? 1 : 0);
    if (rows_made_ > 0)
      now.progress *= static_cast<double>(now.rows) / static_cast<double>(rows_made_);
    return now;
  }

  exec::RunOptions start() {
    status_.time_queued = Clock::now() - since_;
    status_.phase = Phase::kRunning;
    since_ = Clock::now();
    const ServiceSettings& settings = board_.settings_;
    return {.threads = settings.single_query_threads,
            .memory = settings.query_memory,
            .timeout = status_.timeout,
            .started = since_,
            .stop = &stop_,
            .oui = settings.oui};
  }

  void stop() {
    stop_.raise();
    stopped_.notify_all();
  }

  /// Returns the status with the rows, whether or not the job keeps them.
  JobStatus end(Answer answer) {
    status_ = status();
    status_.phase = Phase::kDone;
    if (options.work) answer.runtime = status_.runtime;
    status_.runtime = answer.runtime;
    options.work = nullptr;
    if (answer.rows != nullptr) status_.rows = answer.rows->size();
    if (answer.outcome == Outcome::kOk) status_.progress = 1;
    status_.answer = std::move(answer);
    JobStatus whole = status_;
    if (!options.keeps_rows) status_.answer->rows = nullptr;
    request = {};
    return whole;
  }

  bool paces() const override { return rate_.is_capped() || board_.quotas_.of(user_).is_capped(); }

  void watch(const exec::Run* run) override {
    const Lock lock(board_.mutex_);
    run_ = run;
  }

  void pass(uint64_t rows) override {
    Lock lock(board_.mutex_);
    rows_made_ = std::max(rows_made_, rows);
    while (status_.rows < rows) {
      const uint64_t some =
          std::min({rows - status_.rows, rate_.portion(), board_.quotas_.of(user_).portion()});
      pause_until(std::max(rate_.charge(some), board_.quotas_.charge(user_, some)), lock);
      status_.rows += some;
    }
  }

  void report(double progress) override {
    const Lock lock(board_.mutex_);
    reported_ = progress;
  }

  void stand_aside(const std::function<void()>& wait) override {
    Lock lock(board_.mutex_);
    begin_pause();
    lock.unlock();
    wait();
    lock.lock();
    end_pause();
  }

  Answer answer(const exec::RunOptions& run) {
    if (!options.work) return board_.answerer_.answer(request, run, *this);
    try {
      options.work(run, *this);
      return {};
    } catch (const std::exception&) {
      return answer_for_exception(*request.query, run);
    }
  }

 private:
  void begin_pause() {
    pause_start_ = Clock::now();
    ++board_.paused_;
    board_.call_worker();
  }

  void end_pause() {
    --board_.paused_;
    time_paused_ += Clock::now() - *std::exchange(pause_start_, std::nullopt);
  }

  void pause_until(Clock::time_point due, Lock& lock) {
    if (due > Clock::now()) {
      const bool times_out = status_.timeout && *status_.timeout < due - since_;
      begin_pause();
      stopped_.wait_until(lock, times_out ? since_ + *status_.timeout : due,
                          [&] { return stop_.raised(); });
      end_pause();
      if (times_out && !stop_.raised()) throw exec::timeout_error(*status_.timeout);
    }
    stop_.check();
  }

  JobBoard& board_;
  const std::string user_;
  JobStatus status_;
  uint64_t number_ = 0;
  Rate rate_;
  StopSignal stop_;
  std::condition_variable stopped_;
  const exec::Run* run_ = nullptr;
  uint64_t rows_made_ = 0;                  ///< Also those that are held back.
  Clock::time_point since_ = Clock::now();  ///< When the present phase began.
  std::optional<double> reported_;
  std::optional<Clock::time_point> pause_start_;
  Clock::duration time_paused_{};
};

JobBoard::JobBoard(const ServiceSettings& settings, Answerer& answerer, Quotas& quotas)
    : settings_(settings), answerer_(answerer), quotas_(quotas), key_prefix_(random_number()) {}

JobBoard::~JobBoard() {
  Lock lock(mutex_);
  closing_ = true;
  for (const Shared& job : started_) job->stop();
  while (!queued_.empty()) finish(Shared(queued_.front()), aborted_answer(), lock);
  work_waiting_.notify_all();
  lock.unlock();
  for (std::thread& worker : workers_) worker.join();
}

JobStatus JobBoard::submit(Request request, JobOptions options) {
  const auto job = std::make_shared<Job>(*this, std::move(request), std::move(options));
  std::optional<Answer> known =
      job->paces() || job->options.work ? std::nullopt : answerer_.recall(job->request);
  Lock lock(mutex_);
  job->give_number(++submitted_);
  if (known) return finish(job, std::move(*known), lock);
  if (closing_ ||
      queued_.size() + started_.size() >= settings_.long_queries_at_once + settings_.queue_length) {
    throw Busy("too many queries are waiting");
  }
  queued_.push_back(job);
  call_worker();
  return job->status();
}

std::optional<JobStatus> JobBoard::find(std::string_view key) const {
  const Lock lock(mutex_);
  const Shared job = find_job(key);
  if (job == nullptr) return std::nullopt;
  return job->status();
}

std::vector<JobStatus> JobBoard::list() const {
  const Lock lock(mutex_);
  std::vector<Shared> all = started_;
  all.insert(all.end(), queued_.begin(), queued_.end());
  all.insert(all.end(), done_.begin(), done_.end());
  std::ranges::sort(all, std::greater(), &Job::number);
  std::vector<JobStatus> statuses;
  statuses.reserve(all.size());
  for (const Shared& job : all) statuses.push_back(job->status());
  return statuses;
}

bool JobBoard::abort(std::string_view key) {
  Lock lock(mutex_);
  const Shared job = find_job(key);
  if (std::ranges::count(queued_, job) > 0) {
    finish(job, aborted_answer(), lock);
    return true;
  }
  if (std::ranges::count(started_, job) == 0) return false;
  job->stop();
  return true;
}

std::pair<size_t, size_t> JobBoard::load() const {
  const Lock lock(mutex_);
  return {queued_.size(), started_.size()};
}

bool JobBoard::may_start() const {
  const size_t at_once = settings_.long_queries_at_once;
  return !closing_ && !queued_.empty() && started_.size() - paused_ < at_once &&
         started_.size() < at_once * kStartedPerRunning;
}

/// Each worker that takes a job calls the next.
void JobBoard::call_worker() {
  if (!may_start()) return;
  if (idle_workers_ == 0) {
    workers_.emplace_back(&JobBoard::work, this);
    ++idle_workers_;
  }
  work_waiting_.notify_one();
}

/// The oldest job of the user who has fewest started, so that one user's backlog delays no other.
JobBoard::Shared JobBoard::take_next() {
  std::unordered_map<std::string_view, size_t> started;
  for (const Shared& job : started_) ++started[job->user()];
  const auto next = std::ranges::min_element(
      queued_, {}, [&](const Shared& job) { return started[job->user()]; });
  started_.push_back(*next);
  queued_.erase(next);
  return started_.back();
}

void JobBoard::work() {
  exec::yield_to_other_threads();
  Lock lock(mutex_);
  for (;; ++idle_workers_) {
    work_waiting_.wait(lock, [&] { return closing_ || may_start(); });
    if (closing_) return;
    --idle_workers_;
    const Shared job = take_next();
    const exec::RunOptions options = job->start();
    call_worker();
    lock.unlock();
    Answer answer = job->answer(options);
    lock.lock();
    finish(job, std::move(answer), lock);
  }
}

/// Lets go of the lock while it tells the job's owner.
JobStatus JobBoard::finish(const Shared& job, Answer answer, Lock& lock) {
  std::erase(queued_, job);
  std::erase(started_, job);
  JobStatus status = job->end(std::move(answer));
  done_.push_back(job);
  if (job->options.keeps_rows) {
    kept_.push_back(job);
    kept_bytes_ += job->bytes();
  }
  forget_old();
  auto on_done = std::exchange(job->options.on_done, nullptr);
  lock.unlock();
  if (on_done) std::exchange(on_done, nullptr)(status);
  lock.lock();
  return status;
}

void JobBoard::forget_old() {
  while (done_.size() > settings_.query_max_done) done_.pop_front();
  while (kept_.size() > 1 &&
         (kept_.size() > settings_.query_max_done || kept_bytes_ > settings_.kept_result_bytes)) {
    kept_bytes_ -= kept_.front()->bytes();
    std::erase(done_, kept_.front());
    kept_.pop_front();
  }
}

JobBoard::Shared JobBoard::find_job(std::string_view key) const {
  const auto among = [&](const auto& jobs) {
    const auto found = std::ranges::find(jobs, key, &Job::key);
    return found != jobs.end() ? *found : nullptr;
  };
  for (const Shared& job : {among(started_), among(kept_), among(done_), among(queued_)}) {
    if (job != nullptr) return job;
  }
  return nullptr;
}

}  // namespace trawl::engine
