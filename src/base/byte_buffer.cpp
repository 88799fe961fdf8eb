#include "base/byte_buffer.h"

#include <algorithm>

namespace trawl {

void ByteBuffer::grow(size_t bytes) {
  const size_t capacity = std::max({size_ + bytes + 1, capacity_ * 2, size_t{256}});
  auto larger = std::make_unique_for_overwrite<char[]>(capacity);
  view().copy(larger.get(), size_);
  data_ = std::move(larger);
  capacity_ = capacity;
}

}  // namespace trawl
