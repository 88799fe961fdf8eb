#pragma once

#include "vector/selection.h"
#include "vector/vector.h"

namespace trawl::exec {

/// A value for each row of a frame. Beside what a Vector can hold, it can be a run of consecutive
/// words, such as adjacent stored rows, which is then read from the store without a gather.
class Column {
 public:
  Column() = default;

  static Column flat(const Word* words) { return {words, 0, 0}; }
  static Column constant(Word word) { return {nullptr, word, 0}; }
  static Column consecutive(Word first) { return {nullptr, first, 1}; }

  /// Flat, and known to be rows of one stored column.
  static Column stored(const Word* words) { return {words, kStored, 0}; }

  bool is_stored() const { return is_flat() && first_ == kStored; }
  bool is_flat() const { return words_ != nullptr; }
  bool is_constant() const { return !is_flat() && step_ == 0; }
  bool is_consecutive() const { return step_ != 0; }

  Word operator[](size_t row) const {
    return is_flat() ? words_[row] : first_ + step_ * static_cast<Word>(row);
  }

  /// A word for every row.
  std::span<const Word> words(size_t rows, Arena& arena) const;
  Vector vector(size_t rows, Arena& arena) const;

  /// Only these rows, of which there is at least one.
  Column take(Selection rows, Arena& arena) const;

  /// From a value for each run, a value for each of the runs' rows.
  Column spread(const Runs& runs, Arena& arena) const;

  /// out[rows[i]] = (*this)[i]
  void scatter(Selection rows, Word* out) const;

 private:
  static constexpr Word kStored = 1;

  Column(const Word* words, Word first, Word step) : words_(words), first_(first), step_(step) {}

  const Word* words_ = nullptr;
  Word first_ = kNull;  ///< If it is flat: kStored or 0.
  Word step_ = 0;
};

}  // namespace trawl::exec
