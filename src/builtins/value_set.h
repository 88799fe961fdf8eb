#pragma once

#include <bit>

#include "base/hash.h"
#include "builtins/lift.h"
#include "value/compare.h"

namespace trawl::builtins {

/// Whether these values are equal exactly when their words are, and are ordered as them.
inline bool act_as_words(TypeRef type, Items items) {
  return type->orders_as_words() && none_boxed(items);
}

/// A hash set of values of one type, null included. It lies in an arena, and starts with
/// room for `capacity` values.
class ValueSet {
 public:
  /// `by_word` promises that `act_as_words` holds for all that is added or looked up.
  ValueSet(const View& view, TypeRef type, size_t capacity, bool by_word, Arena& arena)
      : view_(&view), type_(type), by_word_(by_word), arena_(&arena) {
    make_slots(std::bit_ceil(2 * capacity + 1));
  }

  /// False if it was there already.
  bool insert(Word value) {
    const uint64_t tag = tag_of(value);
    Slot& slot = find(value, tag);
    if (slot.tag != 0) return false;
    slot = {tag, value};
    if (++size_ > mask_ / 2) grow();
    return true;
  }

  bool contains(Word value) const { return find(value, tag_of(value)).tag != 0; }

 private:
  struct Slot {
    uint64_t tag;  ///< 0 if free.
    Word value;
  };

  void make_slots(size_t count) {
    mask_ = count - 1;
    slots_ = arena_->allocate<Slot>(count);
    std::fill_n(slots_, count, Slot{});
  }

  [[gnu::noinline]] void grow() {
    const std::span<const Slot> old(slots_, mask_ + 1);
    make_slots(2 * old.size());
    for (const Slot& slot : old) {
      if (slot.tag != 0) find(slot.value, slot.tag) = slot;
    }
  }

  uint64_t tag_of(Word value) const {
    return (by_word_ ? hash_combine(0, value) : hash_value(*view_, type_, value)) | 1ULL << 63;
  }

  Slot& find(Word value, uint64_t tag) const {
    for (size_t i = tag;; ++i) {
      Slot& slot = slots_[i & mask_];
      if (slot.tag == 0) return slot;
      if (slot.tag != tag) continue;
      if (slot.value == value || equal_values(*view_, type_, slot.value, value)) return slot;
    }
  }

  const View* view_;
  TypeRef type_;
  bool by_word_;
  Arena* arena_;
  size_t size_ = 0;
  size_t mask_ = 0;
  Slot* slots_ = nullptr;
};

}  // namespace trawl::builtins
