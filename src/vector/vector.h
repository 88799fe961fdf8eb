#pragma once

#include <span>

#include "value/word.h"

namespace trawl {

/// A word for each row of a batch, which knows how many there are. It owns nothing.
class Vector {
 public:
  Vector() = default;

  static Vector flat(const Word* words) { return {words, kAll}; }
  static Vector constant(const Word* word) { return {word, 0}; }

  bool is_constant() const { return mask_ == 0; }
  Word operator[](size_t row) const { return words_[row & mask_]; }

  /// One word if the vector is constant.
  const Word* data() const { return words_; }
  std::span<const Word> distinct_part(size_t rows) const {
    return {words_, is_constant() ? 1 : rows};
  }

 private:
  static constexpr size_t kAll = ~size_t{0};

  Vector(const Word* words, size_t mask) : words_(words), mask_(mask) {}

  const Word* words_ = nullptr;
  size_t mask_ = 0;
};

/// Whether no word is null or boxed.
bool all_inline(std::span<const Word> words) noexcept;

/// Whether every word is inline or null.
bool none_boxed(std::span<const Word> words) noexcept;

struct WordRange {
  Word least;
  Word greatest;
};

/// `words` must not be empty.
WordRange range_of(std::span<const Word> words) noexcept;

}  // namespace trawl
