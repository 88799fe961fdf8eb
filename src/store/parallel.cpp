#include "store/parallel.h"

#include <tbb/info.h>
#include <tbb/task_group.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>

namespace trawl::store {

unsigned usable_threads(unsigned threads) {
  if (threads == 1) return 1;
  const auto cores = static_cast<unsigned>(tbb::info::default_concurrency());
  return threads == 0 ? cores : std::min(threads, cores);
}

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
  if (workers <= 1 || count <= 1) {
    work(0);
  } else {
    tbb::task_group group;
    for (unsigned worker = 1; worker < std::min<size_t>(workers, count); ++worker) {
      group.run([&work, worker] { work(worker); });
    }
    group.run_and_wait([&work] { work(0); });
  }
  if (failure) std::rethrow_exception(failure);
}

}  // namespace trawl::store
