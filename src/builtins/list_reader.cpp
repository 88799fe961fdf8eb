#include "builtins/list_reader.h"

namespace trawl::builtins {

void read_bounds(const View& view, std::span<const Word> lists, Word* begins, Word* ends) {
  const auto [least, greatest] = range_of(lists);
  const bool one_column = column_of(least) == column_of(greatest);
  for (size_t start = 0, end = 0; start < lists.size(); start = end) {
    const ColumnId column = column_of(lists[start]);
    end = one_column ? lists.size() : start + 1;
    while (end < lists.size() && column_of(lists[end]) == column) ++end;
    if (is_inline(lists[start])) {
      view.bounds_at(column, lists.subspan(start, end - start), begins + start, ends + start);
    }
  }
}

Window window_from(size_t start, std::span<const Word> lists, const Word* begins,
                   const Word* ends) {
  constexpr Word kMostRows = 2048;  // Fits the first-level cache.
  constexpr Word kWidestGap = 32;   // Reading so many rows in vain costs less than another read.
  Window window{start + 1, ends[start]};
  for (size_t& i = window.end; i < lists.size(); ++i) {
    if (lists[i] == lists[i - 1]) continue;
    if (column_of(lists[i]) != column_of(lists[start]) || begins[i] < window.last ||
        begins[i] > window.last + kWidestGap || ends[i] > begins[start] + kMostRows) {
      break;
    }
    window.last = ends[i];
  }
  return window;
}

ListReader::ListReader(const Call& call, size_t argument)
    : call_(call),
      lists_(call.arguments[argument].distinct_part(call.rows)),
      begins_(call.arena.allocate<Word>(2 * lists_.size())),
      ends_(begins_ + lists_.size()) {
  read_bounds(call.view, lists_, begins_, ends_);
}

void ListReader::read_from(size_t row) {
  column_ = column_of(lists_[row]);
  first_ = begins_[row];
  last_ = window_from(row, lists_, begins_, ends_).last;
  const size_t size = last_ - first_;
  window_ = call_.arena.allocate<Word>(size);
  if (size == 0) return;
  call_.view.read_run(call_.view.element_column(column_), first_, {window_, size}, call_.arena);
}

}  // namespace trawl::builtins
