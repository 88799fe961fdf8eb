#pragma once

#include <span>
#include <vector>

#include "exec/worker.h"

namespace trawl::exec {

struct SortKey {
  std::span<const Word> values;
  TypeRef type = nullptr;
  bool descending = false;
};

/// What `sorted_order` takes from its memory.
inline constexpr size_t kSortBytesPerRow = 36;

/// The first `most` rows in the order of the keys. Rows that tie keep their order.
std::pmr::vector<uint32_t> sorted_order(std::span<const SortKey> keys, size_t most, Worker& worker,
                                        std::pmr::memory_resource* memory);

}  // namespace trawl::exec
