#include "base/memory_budget.h"

#include <fmt/core.h>
#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>

#include "base/error.h"
#include "base/spill_file.h"

namespace trawl {
namespace {

/// Smaller blocks come and go with each batch, and threads would fight over the count.
constexpr size_t kLeastCounted = size_t{16} << 10;

constexpr size_t kTableEighths = 5;

constexpr size_t kHugePage = size_t{2} << 20;

/// Huge pages spare a large table most of its page faults and address translations.
void prefer_huge_pages(void* memory, size_t bytes) {
  const auto start = reinterpret_cast<uintptr_t>(memory);
  const uintptr_t first = (start + kHugePage - 1) & ~(kHugePage - 1);
  const uintptr_t last = (start + bytes) & ~(kHugePage - 1);
  if (first < last) madvise(reinterpret_cast<void*>(first), last - first, MADV_HUGEPAGE);
}

}  // namespace

MemoryBudget::MemoryBudget(size_t limit) : limit_(limit) {}
MemoryBudget::~MemoryBudget() = default;

size_t MemoryBudget::default_limit() {
  static const auto kMachine = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return kMachine / 4 * 3;
}

size_t MemoryBudget::room_for_table() const {
  const size_t used = used_.load(std::memory_order_relaxed);
  return std::max(eighths(kTableEighths) - std::min(used, eighths(kTableEighths)), eighths(1));
}

void* MemoryBudget::allocate_for_table(size_t bytes, size_t alignment) {
  return allocate_within(eighths(kTableEighths + 1), bytes, alignment);
}

void MemoryBudget::release_freed_memory() {
#ifdef __GLIBC__
  malloc_trim(0);
#endif
}

void MemoryBudget::shed_if_due() {
  if (has_file_.load(std::memory_order_acquire)) file_->shed_if_due();
}

SpillFile& MemoryBudget::file() {
  const std::scoped_lock lock(file_mutex_);
  if (file_ == nullptr) file_ = std::make_unique<SpillFile>();
  has_file_.store(true, std::memory_order_release);
  return *file_;
}

void* MemoryBudget::allocate_within(size_t most, size_t bytes, size_t alignment) {
  if (bytes >= kLeastCounted) {
    if (bytes > most) return nullptr;
    if (used_.fetch_add(bytes, std::memory_order_relaxed) + bytes > most) {
      used_.fetch_sub(bytes, std::memory_order_relaxed);
      return nullptr;
    }
  }
  void* memory = std::pmr::new_delete_resource()->allocate(bytes, alignment);
  prefer_huge_pages(memory, bytes);
  return memory;
}

void* MemoryBudget::do_allocate(size_t bytes, size_t alignment) {
  if (void* memory = allocate_within(limit_, bytes, alignment)) return memory;
  refuse();
}

void MemoryBudget::refuse() const {
  throw Error(
      Error::Kind::kRun,
      fmt::format(
          "the query needs more than its {:.1f} MB of memory, for values that cannot go to disk",
          static_cast<double>(limit_) / 1e6));
}

void* MemoryBudget::Spilling::do_allocate(size_t bytes, size_t alignment) {
  if (bytes > largest_) budget_.refuse();
  void* memory = budget_.allocate_within(budget_.eighths(eighths_), bytes, alignment);
  return memory != nullptr ? memory : budget_.file().map(bytes);
}

void MemoryBudget::do_deallocate(void* memory, size_t bytes, size_t alignment) {
  if (bytes >= kLeastCounted) {
    if (has_file_.load(std::memory_order_acquire) && file_->unmap(memory)) return;
    used_.fetch_sub(bytes, std::memory_order_relaxed);
  }
  std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
}

}  // namespace trawl
