#pragma once

#include <atomic>
#include <cstddef>
#include <memory_resource>

namespace trawl {

/// The heap, up to a limit. A run's arenas and tables all draw on one, from any thread.
class MemoryBudget final : public std::pmr::memory_resource {
 public:
  explicit MemoryBudget(size_t limit) : limit_(limit) {}

  /// Three quarters of the machine's memory.
  static size_t default_limit();

  size_t used() const { return used_.load(std::memory_order_relaxed); }

 private:
  /// Throws an Error of kind kRun rather than pass the limit.
  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* memory, size_t bytes, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  size_t limit_;
  std::atomic<size_t> used_ = 0;
};

}  // namespace trawl
