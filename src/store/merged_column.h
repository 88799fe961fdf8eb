#pragma once

#include <functional>

#include "store/column_tree.h"
#include "store/run.h"

namespace trawl::store {

/// The words of one column, gathered from all runs in the snapshot's order. Units must have their
/// ranks, and strings their places.
class MergedColumn {
 public:
  /// Throws an Error if the column has too many rows.
  MergedColumn(ColumnId column, std::span<const Run> runs, const File& scratch);

  /// How many words its array has.
  uint64_t size() const { return spec_.role == Role::kOffsets ? rows_ + 1 : rows_; }

  /// Passes all of them on, in whole blocks but for the last. `take` may overwrite them.
  void scan(const std::function<void(std::span<Word>)>& take) const;

 private:
  struct Source {
    const Run* run;
    const SpilledColumn* column;
  };

  /// A segment, and where it belongs.
  struct Piece {
    uint32_t first_row;
    uint32_t words;
    uint32_t source;
  };

  const ColumnSpec& spec_;
  const File& scratch_;
  uint64_t rows_ = 0;
  std::vector<Source> sources_;
  std::vector<Piece> pieces_;
};

}  // namespace trawl::store
