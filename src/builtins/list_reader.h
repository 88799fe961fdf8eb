#pragma once

#include <span>

#include "builtins/builtin.h"

namespace trawl::builtins {

/// For each of `lists` that is stored, writes the rows that its elements begin and end at.
void read_bounds(const View& view, std::span<const Word> lists, Word* begins, Word* ends);

/// The elements of a batch's lists. Stored lists that lie side by side are read together.
class ListReader {
 public:
  ListReader(const Call& call, size_t argument);

  /// The list must not be null. The elements live as long as the call's arena.
  std::span<const Word> operator[](size_t row) {
    if (lists_.size() == 1) row = 0;
    const Word list = lists_[row];
    if (!is_inline(list)) return boxed_items(list);
    if (column_of(list) != column_ || begins_[row] < first_ || ends_[row] > last_) read_from(row);
    return {window_ + (begins_[row] - first_), window_ + (ends_[row] - first_)};
  }

 private:
  void read_from(size_t row);

  const Call& call_;
  std::span<const Word> lists_;
  Word* begins_;
  Word* ends_;
  // The element rows read last: from `first_` up to `last_`, of the list column `column_`.
  ColumnId column_ = 0;
  Word first_ = 0;
  Word last_ = -1;
  Word* window_ = nullptr;
};

/// Lists whose elements one read can fetch: those before index `end`, which reach to row `last`.
struct Window {
  size_t end;
  Word last;
};

/// The window that opens with the stored list at `start`. The bounds are those of `read_bounds`.
Window window_from(size_t start, std::span<const Word> lists, const Word* begins, const Word* ends);

}  // namespace trawl::builtins
