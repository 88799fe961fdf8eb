#include "base/arena.h"

#include <algorithm>

namespace trawl {

struct Arena::Chunk {
  Chunk* older;
  size_t bytes;
};

Arena::~Arena() { release(newest_); }

void Arena::reset() {
  kept_.clear();
  if (newest_ == nullptr) return;
  release(std::exchange(newest_->older, nullptr));
  next_ = reinterpret_cast<char*>(newest_ + 1);
  mark_usable(next_, end_ - next_, false);
}

void Arena::grow(size_t bytes) {
  constexpr size_t kSmallest = size_t{4} << 10;
  constexpr size_t kLargest = size_t{1} << 20;
  const size_t usual = newest_ != nullptr ? std::min(newest_->bytes * 2, kLargest) : kSmallest;
  const size_t size = std::max(usual, sizeof(Chunk) + bytes + kPadding);
  newest_ = new (memory_->allocate(size)) Chunk{newest_, size};
  next_ = reinterpret_cast<char*>(newest_ + 1);
  end_ = reinterpret_cast<char*>(newest_) + size - kPadding;
}

void Arena::release(Chunk* chunk) {
  while (chunk != nullptr) {
    Chunk* older = chunk->older;
    memory_->deallocate(chunk, chunk->bytes);
    chunk = older;
  }
}

}  // namespace trawl
