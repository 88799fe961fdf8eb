#include "base/memory_budget.h"

#include <fmt/core.h>
#include <unistd.h>

#include "base/error.h"

namespace trawl {

size_t MemoryBudget::default_limit() {
  static const auto kMachine = static_cast<size_t>(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE));
  return kMachine / 4 * 3;
}

void* MemoryBudget::do_allocate(size_t bytes, size_t alignment) {
  if (bytes <= limit_) {
    if (used_.fetch_add(bytes, std::memory_order_relaxed) + bytes <= limit_) {
      return std::pmr::new_delete_resource()->allocate(bytes, alignment);
    }
    used_.fetch_sub(bytes, std::memory_order_relaxed);
  }
  throw Error(Error::Kind::kRun, fmt::format("the query needs more than its {:.1f} MB of memory",
                                             static_cast<double>(limit_) / 1e6));
}

void MemoryBudget::do_deallocate(void* memory, size_t bytes, size_t alignment) {
  used_.fetch_sub(bytes, std::memory_order_relaxed);
  std::pmr::new_delete_resource()->deallocate(memory, bytes, alignment);
}

}  // namespace trawl
