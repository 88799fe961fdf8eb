#pragma once

#include <chrono>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/error.h"
#include "base/memory_budget.h"
#include "base/stop_signal.h"
#include "plan/plan.h"
#include "vector/row_sink.h"

namespace trawl::exec {

inline constexpr size_t kLargestBatch = 4096;

struct RunOptions {
  size_t threads = 0;  ///< 0 for every core; 1 stays on the caller's thread.
  size_t memory = MemoryBudget::default_limit();
  std::optional<std::chrono::nanoseconds> timeout;
  /// What the timeout counts from, if not the start of the run.
  std::optional<std::chrono::steady_clock::time_point> started;
  const StopSignal* stop = nullptr;
  const builtins::OuiTable* oui = nullptr;
  bool profile = false;
  size_t batch_rows = kLargestBatch;
  /// A table or sort of more bytes goes to disk, even if there is memory for it.
  size_t largest_table = SIZE_MAX;
  /// How long work stays on one thread before others are called in.
  std::chrono::nanoseconds solo_time = std::chrono::microseconds(30);
};

/// A query failed while running. `what()` has neither the place nor the device.
class RunError : public Error {
 public:
  RunError(const std::string& message, Place at, std::string on_device)
      : Error(Kind::kRun, message), place(at), device(std::move(on_device)) {}

  Place place;
  std::string device;  ///< Empty if the failing work was on none.
};

/// What a run throws once its time is up.
Error timeout_error(std::chrono::nanoseconds timeout);

/// Gives the calling thread, and from then on all threads that help with runs, a low priority. For
/// a process that has more urgent work beside its runs.
void yield_to_other_threads();

struct StepProfile {
  std::string description;
  size_t depth = 0;  ///< How many other steps it is nested in.
  uint64_t rows_in = 0;
  uint64_t rows_out = 0;
  std::chrono::nanoseconds time{};  ///< Over all threads, without that of nested steps.
};

/// One execution of a plan. The plan, the view and the sink must outlive it.
class Run {
 public:
  Run(const plan::Plan& plan, const View& view, RowSink& sink, const RunOptions& options);
  ~Run();

  /// Works until it has some rows, and writes them to the sink from the caller's thread. No work
  /// goes on between calls. Returns false once the sink has been finished.
  ///
  /// Throws RunError, or an Error for a limit, a stop or damaged data; the run is then over.
  bool advance();

  /// How much of the outermost loop is done, from 0 to 1. Safe on any thread.
  double progress() const;

  /// The steps in the order of the plan. Empty unless RunOptions::profile is set.
  std::vector<StepProfile> profile() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

/// The operators that would run, one to a line, indented by nesting.
std::string describe_operators(const plan::Plan& plan);

}  // namespace trawl::exec
