#include "store/parallel.h"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <system_error>
#include <thread>
#include <vector>

namespace trawl::store {

void run_in_parallel(unsigned workers, size_t count,
                     const std::function<void(unsigned, size_t)>& task) {
  std::atomic<size_t> next = 0;
  std::mutex mutex;
  std::exception_ptr failure;
  size_t failed_index = count;
  const auto work = [&](unsigned worker) {
    for (size_t index = next++; index < count; index = next++) {
      try {
        task(worker, index);
      } catch (...) {
        next = count;
        const std::scoped_lock lock(mutex);
        if (index < failed_index) failure = std::current_exception();
        failed_index = std::min(index, failed_index);
      }
    }
  };
  // Starting oneTBB takes longer than a small import.
  std::vector<std::jthread> helpers;
  try {
    for (unsigned worker = 1; worker < std::min<size_t>(workers, count); ++worker) {
      helpers.emplace_back(work, worker);
    }
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): fewer threads will do.
  }
  work(0);
  helpers.clear();
  if (failure) std::rethrow_exception(failure);
}

}  // namespace trawl::store
