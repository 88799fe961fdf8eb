#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <mutex>

namespace trawl {

class SpillFile;

/// The heap, up to a limit. A run's arenas and tables all draw on one, from any thread.
class MemoryBudget final : public std::pmr::memory_resource {
 public:
  explicit MemoryBudget(size_t limit);
  ~MemoryBudget() override;

  /// Three quarters of the machine's memory.
  static size_t default_limit();

  /// The same budget, for what grows with a query's rows. Once half the budget is used, it gives
  /// pages of a temporary file instead. Either resource frees what the other allocated.
  std::pmr::memory_resource* spilling() { return &spilling_; }

 private:
  class Spilling final : public std::pmr::memory_resource {
   public:
    explicit Spilling(MemoryBudget& budget) : budget_(budget) {}

   private:
    void* do_allocate(size_t bytes, size_t alignment) override;
    void do_deallocate(void* memory, size_t bytes, size_t alignment) override {
      budget_.deallocate(memory, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override {
      return this == &other;
    }

    MemoryBudget& budget_;
  };

  /// Throws an Error of kind kRun rather than pass the limit.
  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* memory, size_t bytes, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  /// Null if that would take more than `most` in all.
  void* allocate_within(size_t most, size_t bytes, size_t alignment);

  size_t limit_;
  Spilling spilling_{*this};
  std::once_flag spill_started_;
  std::unique_ptr<SpillFile> spill_;
  std::atomic<bool> spilled_ = false;
  std::atomic<size_t> used_ = 0;
};

}  // namespace trawl
