#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace trawl::server {

/// Threads for work that would hold up an I/O thread. Tasks start in order, and must not throw.
class WorkerPool {
 public:
  enum class Priority { kNormal, kLow };

  WorkerPool(size_t threads, Priority priority);

  void post(std::function<void()> task);

  /// Whether the caller is on a thread of any pool, and so may take its time.
  static bool is_current();

 private:
  void work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace trawl::server
