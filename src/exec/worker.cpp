#include "exec/worker.h"

#include <fmt/core.h>

#include <array>
#include <numeric>

#include "base/cores.h"
#include "exec/crew.h"

namespace trawl::exec {

namespace {

const uint32_t* row_numbers() {
  alignas(kCacheLine) static constexpr auto kNumbers = [] {
    std::array<uint32_t, kLargestBatch> numbers{};
    std::iota(numbers.begin(), numbers.end(), 0);
    return numbers;
  }();
  return kNumbers.data();
}

}  // namespace

Error timeout_error(std::chrono::nanoseconds timeout) {
  return {Error::Kind::kRun, fmt::format("the query ran longer than its timeout of {:g} s",
                                         std::chrono::duration<double>(timeout).count())};
}

void Worker::poll() {
  const RunOptions& options = run_.options;
  if (options.stop != nullptr) options.stop->check();
  if (options.timeout && Clock::now() - options.started.value_or(run_.start) > *options.timeout) {
    throw timeout_error(*options.timeout);
  }
  run_.memory.shed_if_due();
  if (crew != nullptr) crew->poll();
}

std::unique_ptr<builtins::KernelState>& Worker::state(size_t id) {
  if (id >= states_.size()) states_.resize(id + 1);
  return states_[id];
}

std::unique_ptr<Arena> Worker::borrow_arena(unsigned depth) {
  if (spare_arenas_.empty()) return std::make_unique<Arena>(run_.memory.values(), depth);
  std::unique_ptr<Arena> arena = std::move(spare_arenas_.back());
  spare_arenas_.pop_back();
  arena->reset(depth);
  return arena;
}

StepId Worker::switch_to(StepId step) {
  const Clock::time_point now = Clock::now();
  if (step_ != kNoStep) steps_[step_].time += now - step_start_;
  if (step != kNoStep && step >= steps_.size()) steps_.resize(step + 1);
  step_start_ = now;
  return std::exchange(step_, step);
}

RunContext::RunContext(const View& data, const RunOptions& run_options)
    : view(data),
      options(run_options),
      threads(options.threads != 0 ? options.threads : core_count()),
      memory(options.memory),
      row_numbers_(row_numbers()) {
  expect(options.batch_rows <= kLargestBatch, "no batch larger than the usual one");
}

Worker& RunContext::new_worker() {
  const std::scoped_lock lock(mutex_);
  if (retired_.empty()) return workers_.emplace_back(*this);
  Worker& worker = *retired_.back();
  retired_.pop_back();
  return worker;
}

void RunContext::retire(Worker& worker) {
  const std::scoped_lock lock(mutex_);
  retired_.push_back(&worker);
}

}  // namespace trawl::exec
