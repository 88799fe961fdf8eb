#pragma once

#include <atomic>
#include <functional>
#include <memory>

#include "exec/worker.h"

namespace trawl::exec {

/// Runs a task on the caller's thread and, if that takes long enough to be worth waking them, on
/// others beside it.
///
/// A helper that has not started by the time the caller is done never does. So the caller never
/// waits for a free thread, and a crew inside a crew cannot deadlock; but the task must let any one
/// member do all the work.
class Crew {
 public:
  /// Gets the crew and a member's number, which is 0 for the caller.
  using Task = std::function<void(Crew&, size_t)>;

  /// Returns when all who started have finished, and rethrows the first error of any.
  /// `call_at` is the time from which help is wanted.
  static void run(Worker& leader, size_t members, Clock::time_point call_at, const Task& task);

  /// Throws if another member has failed, and calls in the helpers once it is time.
  void poll();

  /// For the caller to say, while it works alone, that help would gain little just now. It is then
  /// called only once the work has gone on for a good while.
  void set_reluctant(bool reluctant) { reluctant_ = reluctant; }

  bool has_helpers() const { return roster_ != nullptr; }

 private:
  struct Roster;

  Crew(const Worker& leader, size_t members, Clock::time_point call_at, const Task& task);

  void call_helpers();
  void work(size_t member) noexcept;
  void dismiss();

  Crew* outer_;
  bool stand_ins_;
  size_t members_;
  Clock::time_point call_at_;
  const Task& task_;
  bool called_;
  bool reluctant_ = false;
  std::shared_ptr<Roster> roster_;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;
};

/// While it lives, a worker polls `crew`.
class Membership {
 public:
  Membership(Worker& worker, Crew* crew)
      : worker_(worker), outer_(std::exchange(worker.crew, crew)) {}
  Membership(const Membership&) = delete;
  ~Membership() { worker_.crew = outer_; }

 private:
  Worker& worker_;
  Crew* outer_;
};

/// While it lives, a worker does something that the rest of its crew may have to wait for. It calls
/// no more of them in, and any help that it wants comes from other threads.
class Detour {
 public:
  explicit Detour(Worker& worker)
      : worker_(worker),
        were_waiting_(std::exchange(
            worker.others_may_wait,
            worker.others_may_wait || (worker.crew != nullptr && worker.crew->has_helpers()))),
        alone_(worker, nullptr) {}
  Detour(const Detour&) = delete;
  ~Detour() { worker_.others_may_wait = were_waiting_; }

 private:
  Worker& worker_;
  bool were_waiting_;
  Membership alone_;
};

}  // namespace trawl::exec
