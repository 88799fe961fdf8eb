#include "exec/crew.h"

#include <oneapi/tbb/global_control.h>
#include <oneapi/tbb/task_arena.h>

#include <sys/resource.h>
#include <unistd.h>

#include <thread>
#include "base/cores.h"

namespace trawl::exec {
namespace {

constexpr Clock::duration kReluctance = std::chrono::microseconds(1000);
constexpr auto kTimeToStartThePool = std::chrono::microseconds(600);
std::atomic<bool> pool_started = false;

std::atomic<bool> helpers_yield = false;

void lower_own_priority() {
  constexpr int kNiceness = 15;
  thread_local bool lowered = false;
  if (!std::exchange(lowered, true)) setpriority(PRIO_PROCESS, gettid(), kNiceness);
}

/// The usual threads, and as many again to stand in while those wait for a shared value.
struct Pools {
  int cores = static_cast<int>(core_count());
  // As much stack as a main thread has, which is what the limits on nesting allow for.
  tbb::global_control stack{tbb::global_control::thread_stack_size, size_t{8} << 20};
  tbb::global_control threads{tbb::global_control::max_allowed_parallelism, 2 * core_count()};
  tbb::task_arena usual{cores};
  tbb::task_arena stand_ins{cores};
};

/// Never destroyed, so that exit does not wait for its threads.
Pools& pools() {
  static auto* const kPools = new Pools;
  return *kPools;
}

}  // namespace

void yield_to_other_threads() {
  helpers_yield = true;
  lower_own_priority();
}

/// Outlives the crew, for the helpers that come too late.
struct Crew::Roster {
  static constexpr uint32_t kClosed = uint32_t{1} << 31;

  /// How many helpers are at work, and whether more may start.
  std::atomic<uint32_t> working = 0;
  std::atomic<size_t> next_member = 1;

  bool join() {
    uint32_t seen = working.load();
    while ((seen & kClosed) == 0) {
      if (working.compare_exchange_weak(seen, seen + 1)) return true;
    }
    return false;
  }

  void leave() {
    working.fetch_sub(1);
    working.notify_one();
  }
};

Crew::Crew(const Worker& leader, size_t members, Clock::time_point call_at, const Task& task)
    : outer_(leader.crew),
      stand_ins_(leader.others_may_wait),
      members_(members),
      call_at_(pool_started ? call_at : std::max(call_at, Clock::now() + kTimeToStartThePool)),
      task_(task),
      called_(members < 2) {}

void Crew::run(Worker& leader, size_t members, Clock::time_point call_at, const Task& task) {
  Crew crew(leader, members, call_at, task);
  crew.poll();
  crew.work(0);
  const StepScope waiting = StepScope::idle(leader);
  crew.dismiss();
  if (crew.error_) std::rethrow_exception(crew.error_);
}

void Crew::poll() {
  for (const Crew* crew = this; crew != nullptr; crew = crew->outer_) {
    if (crew->failed_.load(std::memory_order_relaxed)) {
      throw Error(Error::Kind::kCancelled, "another thread failed");
    }
  }
  if (called_) return;
  if (Clock::now() >= call_at_ + (reluctant_ ? kReluctance : Clock::duration())) call_helpers();
}

void Crew::call_helpers() {
  called_ = true;
  if (!pool_started) pool_started = true;
  roster_ = std::make_shared<Roster>();
  for (size_t i = 1; i < members_; ++i) {
    (stand_ins_ ? pools().stand_ins : pools().usual).enqueue([this, roster = roster_] {
      if (helpers_yield) lower_own_priority();
      if (!roster->join()) return;
      work(roster->next_member.fetch_add(1));
      roster->leave();
    });
  }
}

void Crew::work(size_t member) noexcept {
  try {
    task_(*this, member);
  } catch (...) {
    if (!failed_.exchange(true)) error_ = std::current_exception();
  }
}

void Crew::dismiss() {
  if (roster_ == nullptr) return;
  std::atomic<uint32_t>& working = roster_->working;
  working.fetch_or(Roster::kClosed);
  // The others are usually about to finish, and waking from a sleep takes longer than that.
  const Clock::time_point sleep_at = Clock::now() + std::chrono::microseconds(500);
  for (uint32_t seen = working.load(); seen != Roster::kClosed; seen = working.load()) {
    if (Clock::now() < sleep_at) {
      std::this_thread::yield();
    } else {
      working.wait(seen);
    }
  }
}

}  // namespace trawl::exec
