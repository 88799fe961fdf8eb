#include "server/worker_pool.h"

#include <sys/resource.h>
#include <unistd.h>

namespace trawl::server {
namespace {

constexpr int kNicerBy = 10;

thread_local bool in_pool = false;

}  // namespace

WorkerPool::WorkerPool(size_t threads, Priority priority) {
  for (size_t i = 0; i < threads; ++i) {
    threads_.emplace_back([this, priority](const std::stop_token& stop) {
      // On Linux, this is the one thread's.
      if (priority == Priority::kLow) {
        setpriority(PRIO_PROCESS, gettid(), getpriority(PRIO_PROCESS, 0) + kNicerBy);
      }
      in_pool = true;
      work(stop);
    });
  }
}

void WorkerPool::post(std::function<void()> task) {
  {
    const std::scoped_lock lock(mutex_);
    tasks_.push_back(std::move(task));
  }
  posted_.notify_one();
}

bool WorkerPool::is_current() { return in_pool; }

void WorkerPool::work(const std::stop_token& stop) {
  for (;;) {
    std::unique_lock lock(mutex_);
    if (!posted_.wait(lock, stop, [this] { return !tasks_.empty(); })) return;
    const std::function<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace trawl::server
