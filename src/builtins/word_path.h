#pragma once

#include "base/vectorize.h"
#include "builtins/builtin.h"

// Kernels that work on bare words, many to an instruction.
//
// An operation takes one or two words and a `Word& doubt`, which it makes non-zero if its result
// may be wrong. It has no branches, and is safe on any words.

namespace trawl::builtins {

/// 1 or 0: a Bool's word, in a form that vectorizes.
constexpr Word bit(bool truth) { return truth ? 1 : 0; }

/// `is_boxed` in one comparison: subtracting one moves null out of the boxed range.
constexpr Word boxed_bit(Word word) {
  return bit(static_cast<Word>(word - uint64_t{1}) < kLastBoxed);
}

/// As one comparison too: the compiler turns two into a branch, and then does not vectorize.
constexpr Word either_boxed_bit(Word a, Word b) {
  const auto left = static_cast<Word>(a - uint64_t{1});
  const auto right = static_cast<Word>(b - uint64_t{1});
  return bit((left < right ? left : right) < kLastBoxed);
}

/// Whether there was no doubt.
template <auto Operation>
TRAWL_VECTORIZE bool map_words(Vector a, size_t rows, Word* out) noexcept {
  Word doubt = 0;
  const Word* words = a.data();
  if (a.is_constant()) {
    const Word result = Operation(*words, doubt);
    for (size_t i = 0; i < rows; ++i) out[i] = result;
  } else {
    for (size_t i = 0; i < rows; ++i) out[i] = Operation(words[i], doubt);
  }
  return doubt == 0;
}

template <auto Operation>
TRAWL_VECTORIZE bool map_word_pairs(Vector a, Vector b, size_t rows, Word* out) noexcept {
  Word doubt = 0;
  const Word* left = a.data();
  const Word* right = b.data();
  const Word first_left = *left;
  const Word first_right = *right;
  if (a.is_constant() && b.is_constant()) {
    const Word result = Operation(first_left, first_right, doubt);
    for (size_t i = 0; i < rows; ++i) out[i] = result;
  } else if (a.is_constant()) {
    for (size_t i = 0; i < rows; ++i) out[i] = Operation(first_left, right[i], doubt);
  } else if (b.is_constant()) {
    for (size_t i = 0; i < rows; ++i) out[i] = Operation(left[i], first_right, doubt);
  } else {
    for (size_t i = 0; i < rows; ++i) out[i] = Operation(left[i], right[i], doubt);
  }
  return doubt == 0;
}

/// Tries `Operation`, and runs `Definition` instead on a batch that raises any doubt.
template <auto Operation, Kernel Definition>
void on_words(const Call& call, Word* out) {
  bool certain = false;
  if constexpr (requires(Word word) { Operation(word, word); }) {
    certain = map_words<Operation>(call.arguments[0], call.rows, out);
  } else {
    certain = map_word_pairs<Operation>(call.arguments[0], call.arguments[1], call.rows, out);
  }
  if (!certain) Definition(call, out);
}

}  // namespace trawl::builtins
