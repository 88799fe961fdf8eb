#pragma once

#include <atomic>
#include <memory_resource>

namespace trawl {

/// Another resource's memory, with a count of how much of it is out.
class CountedMemory final : public std::pmr::memory_resource {
 public:
  explicit CountedMemory(memory_resource* source = std::pmr::new_delete_resource())
      : source_(source) {}

  size_t bytes() const { return bytes_.load(std::memory_order_relaxed); }

 private:
  void* do_allocate(size_t bytes, size_t alignment) override {
    void* memory = source_->allocate(bytes, alignment);
    bytes_.fetch_add(bytes, std::memory_order_relaxed);
    return memory;
  }

  void do_deallocate(void* memory, size_t bytes, size_t alignment) override {
    bytes_.fetch_sub(bytes, std::memory_order_relaxed);
    source_->deallocate(memory, bytes, alignment);
  }

  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }

  memory_resource* source_;
  std::atomic<size_t> bytes_ = 0;
};

}  // namespace trawl
