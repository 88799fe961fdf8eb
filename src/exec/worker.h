#pragma once

#include <atomic>
#include <chrono>
#include <deque>
#include <memory>
#include <mutex>
#include <vector>

#include "exec/run.h"
#include "vector/selection.h"

namespace trawl::exec {

class Crew;
class RunContext;

using Clock = std::chrono::steady_clock;

/// What one thread writes often is kept this far from what others read.
inline constexpr size_t kCacheLine = 64;

/// Numbers the operators that a profile lists.
using StepId = uint32_t;

struct StepCounts {
  uint64_t rows_in = 0;
  uint64_t rows_out = 0;
  Clock::duration time{};
};

/// What one line of work changes as it runs. One thread uses it at a time.
class alignas(kCacheLine) Worker {
 public:
  explicit Worker(RunContext& run) : run_(run) {}

  RunContext& run() const { return run_; }

  /// Called for each batch. Throws if the run has to stop, and calls in help if it is due.
  void poll();

  /// What node number `id` keeps on this worker from batch to batch.
  std::unique_ptr<builtins::KernelState>& state(size_t id);

  /// An empty arena, for the batches of a loop. Handed back, it stays warm for the next loop.
  std::unique_ptr<Arena> borrow_arena(unsigned depth);
  void return_arena(std::unique_ptr<Arena> arena) { spare_arenas_.push_back(std::move(arena)); }

  /// The crew that this worker is working for, if any.
  Crew* crew = nullptr;
  bool others_may_wait = false;  ///< See Detour.

  const std::vector<StepCounts>& steps() const { return steps_; }

 private:
  friend class StepScope;
  static constexpr StepId kNoStep = UINT32_MAX;

  /// Charges the time since the last switch, and returns the step that it went to.
  StepId switch_to(StepId step);

  RunContext& run_;
  std::deque<std::unique_ptr<builtins::KernelState>> states_;
  std::vector<std::unique_ptr<Arena>> spare_arenas_;
  std::vector<StepCounts> steps_;
  StepId step_ = kNoStep;
  Clock::time_point step_start_;
};

/// What all the workers of a run share. Safe on any thread.
class RunContext {
 public:
  RunContext(const View& data, const RunOptions& run_options);

  const View& view;
  const RunOptions options;
  const size_t threads;
  const Clock::time_point start = Clock::now();
  alignas(kCacheLine) MemoryBudget memory;
  alignas(kCacheLine) std::atomic<double> progress = 0;

  /// It lasts as long as the run.
  Worker& new_worker();
  /// Lets `new_worker` hand it out again.
  void retire(Worker& worker);
  const std::deque<Worker>& workers() const { return workers_; }

  /// 0, 1, 2 and so on, for a batch of any size.
  Selection every_row(size_t rows) const { return {row_numbers_, rows}; }

 private:
  alignas(kCacheLine) const uint32_t* row_numbers_;
  std::mutex mutex_;
  std::deque<Worker> workers_;
  std::vector<Worker*> retired_;
};

/// While it lives, a profiled run charges the worker's time to one step.
class StepScope {
 public:
  StepScope(Worker& worker, StepId step)
      : worker_(worker.run().options.profile ? &worker : nullptr), step_(step) {
    if (worker_ != nullptr) outer_ = worker_->switch_to(step);
  }
  StepScope(const StepScope&) = delete;
  ~StepScope() {
    if (worker_ != nullptr) worker_->switch_to(outer_);
  }

  /// Charges the time to nothing, as when waiting for another thread.
  static StepScope idle(Worker& worker) { return {worker, Worker::kNoStep}; }

  void count(size_t rows_in, size_t rows_out) {
    if (worker_ == nullptr) return;
    worker_->steps_[step_].rows_in += rows_in;
    worker_->steps_[step_].rows_out += rows_out;
  }

 private:
  Worker* worker_;
  StepId step_;
  StepId outer_ = 0;
};

}  // namespace trawl::exec
