#pragma once

#include <algorithm>
#include <span>

#include "base/arena.h"

namespace trawl {

/// A list whose length is not known ahead. Its items last as long as the arena.
template <class T>
class ArenaVector {
 public:
  explicit ArenaVector(Arena& arena) : arena_(arena) {}

  void push_back(const T& item) {
    if (size_ == room_) {
      room_ = std::max<size_t>(4, 2 * room_);
      T* larger = arena_.allocate<T>(room_);
      std::uninitialized_copy_n(items_, size_, larger);
      items_ = larger;
    }
    std::construct_at(items_ + size_++, item);
  }

  std::span<const T> items() const { return {items_, size_}; }

 private:
  Arena& arena_;
  T* items_ = nullptr;
  size_t size_ = 0;
  size_t room_ = 0;
};

}  // namespace trawl
