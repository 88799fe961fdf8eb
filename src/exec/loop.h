#pragma once

#include <span>

#include "exec/frame.h"

namespace trawl::exec {

/// What a loop runs over: for each row of its input, a stretch of stored rows, words in memory or
/// whole numbers.
struct Stretches {
  enum class Kind { kStored, kWords, kNumbers };

  Kind kind = Kind::kWords;
  ColumnId column = 0;           ///< Of the stored rows.
  const Word* begins = nullptr;  ///< A row, an address divided by the size of a word, or a number.
  /// One more than there are input rows: stretch i has `bounds[i + 1] - bounds[i]` elements.
  const Word* bounds = nullptr;

  /// Whether each begins where the one before it ends.
  bool adjacent() const { return begins == bounds; }
};

/// The elements of each list. Raises on null.
Stretches list_stretches(Frame& input, Column lists, Place place);

/// The numbers from each `first` to each `last`, inclusive. Raises on null.
Stretches number_stretches(Frame& input, Column first, Column last, Place place);

/// Turns stretches of stored records into those of the lists at `fields` within them, all told.
/// Returns false, and changes nothing, unless they are stored and nothing on the way is null.
bool descend(Frame& input, std::span<const size_t> fields, Stretches& stretches);

/// Only those of some stored rows that are among `found`, which is sorted.
Stretches among(Frame& input, const Stretches& stretches, std::span<const Word> found);

/// How many more rows each row of a comprehension's base frame can use.
struct Demand {
  const Frame* base = nullptr;
  const Word* wanted = nullptr;
  /// Whether any of its rows will do, as for a count.
  bool any_order = false;
};

/// Expands one frame into batches, with a variable bound to each element in turn.
class Loop {
 public:
  /// With a demand, it passes over rows that want no more. Batches are made in `arena`.
  Loop(Frame& input, const Stretches& stretches, const plan::Variable* variable,
       const Demand* demand, Arena& arena);

  /// How many elements there are in all.
  Word size() const { return all_.bounds[input_.rows()] - all_.bounds[0]; }

  /// How much is done, from 0 to 1, given how much of the last batch is.
  double progress(double of_last_batch) const;

  /// Whether there is another batch.
  bool more();

  /// Passes over up to `count` elements, and returns how many that was.
  Word skip(Word count);

  /// The next batch, of at most `most` rows. It ends the life of the one before.
  Frame& next(size_t most);

 private:
  bool satisfied(size_t source) const;
  void seek();
  bool start_round();
  Frame* singles();
  Column read_places(std::span<Word> places);
  Column elements(const Expansion& expansion, size_t rows);
  Column run_of_elements(Word first, size_t rows);
  Column scattered_elements(const Expansion& expansion, size_t rows);

  Frame& input_;
  const Stretches all_;
  const plan::Variable* variable_;
  const Demand* demand_;
  Arena& arena_;
  ColumnInfo stored_;
  const uint32_t* base_rows_ = nullptr;  ///< For each input row, under a demand.

  /// Where any rows will do, a first round takes a few elements from every stretch, and each later
  /// one twice as many from those still wanted. Otherwise the one round is everything.
  Stretches round_;
  Word taken_ = 0;
  Word quota_ = 0;

  Word position_ = 0;
  uint32_t source_ = 0;
  size_t batch_rows_;
  size_t last_rows_ = 0;
};

}  // namespace trawl::exec
