#pragma once

#include <atomic>
#include <cstddef>
#include <memory>
#include <memory_resource>
#include <mutex>

namespace trawl {

class SpillFile;

/// The heap, up to a limit, for any thread. Its other resources count against the same limit, but
/// go on with the mapped pages of a SpillFile; all free each other's blocks.
///
/// What lasts longer gives way sooner, so that there is heap left for the work in hand.
class MemoryBudget final : public std::pmr::memory_resource {
 public:
  explicit MemoryBudget(size_t limit);
  ~MemoryBudget() override;

  /// Three quarters of the machine's memory.
  static size_t default_limit();

  /// For a batch's values. One of them that is larger than the whole budget is refused.
  std::pmr::memory_resource* values() { return &values_; }

  /// For lists of any length: those that go with their batch, and those that stay.
  std::pmr::memory_resource* passing() { return &passing_; }
  std::pmr::memory_resource* lasting() { return &lasting_; }

  /// How large a table that is begun now may grow.
  size_t room_for_table() const;

  /// A table is of no use on mapped pages, so this gives null instead.
  void* allocate_for_table(size_t bytes, size_t alignment);

  /// Hands what has been freed back to the system.
  static void release_freed_memory();

  /// For busy threads to call often. See SpillFile::shed_if_due.
  void shed_if_due();

  /// Made on first use.
  SpillFile& file();

 private:
  /// Gives heap until so many eighths of the budget are in use.
  class Spilling final : public std::pmr::memory_resource {
   public:
    Spilling(MemoryBudget& budget, size_t eighths, size_t largest = SIZE_MAX)
        : budget_(budget), eighths_(eighths), largest_(largest) {}

   private:
    void* do_allocate(size_t bytes, size_t alignment) override;
    void do_deallocate(void* memory, size_t bytes, size_t alignment) override {
      budget_.deallocate(memory, bytes, alignment);
    }
    bool do_is_equal(const memory_resource& other) const noexcept override {
      return this == &other;
    }

    MemoryBudget& budget_;
    size_t eighths_;
    size_t largest_;
  };

  /// Throws an Error of kind kRun rather than pass the limit.
  void* do_allocate(size_t bytes, size_t alignment) override;
  void do_deallocate(void* memory, size_t bytes, size_t alignment) override;
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  [[noreturn]] void refuse() const;
  size_t eighths(size_t count) const { return limit_ / 8 * count; }

  /// Null if that would take more than `most` in all.
  void* allocate_within(size_t most, size_t bytes, size_t alignment);

  size_t limit_;
  Spilling values_{*this, 7, limit_};
  Spilling passing_{*this, 7};
  Spilling lasting_{*this, 2};
  std::mutex file_mutex_;
  std::unique_ptr<SpillFile> file_;
  std::atomic<bool> has_file_ = false;
  /// Written often, so kept off the cache line of what is only read.
  alignas(64) std::atomic<size_t> used_ = 0;
};

}  // namespace trawl
