#include "exec/spill/tape.h"

#include <algorithm>

#include "base/spill_file.h"
#include "value/compare.h"

namespace trawl::exec {

std::span<const Word> Tape::read_page(size_t index, const RowFormat& format, Arena& arena) const {
  const Extent& extent = pages[index];
  arena.reset();
  const std::span<char> bytes(arena.allocate<char>(extent.bytes), extent.bytes);
  file->read(extent.offset, bytes);
  return unpack_page(format.types, extent.rows, bytes, arena);
}

void TapeWriter::add(const Word* row) {
  page_.add(row);
  write_if_full();
}

void TapeWriter::add(std::span<const Vector> columns, Selection rows) {
  constexpr size_t kRowsAtOnce = 32;
  for (size_t first = 0; first < rows.size(); first += kRowsAtOnce) {
    page_.add(columns, rows.subspan(first, std::min(kRowsAtOnce, rows.size() - first)));
    write_if_full();
  }
}

Tape TapeWriter::finish() {
  if (page_.rows() > 0) write_page();
  return std::move(tape_);
}

void TapeWriter::write_if_full() {
  if (page_.bytes() >= page_size_.bytes || page_.rows() >= page_size_.rows) write_page();
}

void TapeWriter::write_page() {
  const std::span<const char> bytes = page_.seal();
  tape_.pages.push_back({file_.append({bytes.data(), bytes.size()}), bytes.size(), page_.rows()});
  tape_.rows += page_.rows();
  page_.clear();
}

TapeMerger::TapeMerger(std::span<const Tape> tapes, const RowFormat& format, Worker& worker,
                       unsigned depth)
    : format_(format), worker_(worker) {
  for (const Tape& tape : tapes) {
    Reader& reader = readers_.emplace_back(tape, worker.run().memory.passing(), depth);
    if (const Word* row = read_page(reader)) heap_.push_back({row, &reader});
  }
  std::ranges::sort(heap_, [&](const Head& a, const Head& b) { return before(a.row, b.row); });
}

/// Returns the first row of the tape's next page, or null at its end.
const Word* TapeMerger::read_page(Reader& reader) const {
  if (reader.next_page == reader.tape.pages.size()) return nullptr;
  const std::span<const Word> cells =
      reader.tape.read_page(reader.next_page++, format_, reader.arena);
  reader.end = cells.data() + cells.size();
  return cells.data();
}

inline bool TapeMerger::before(const Word* a, const Word* b) const {
  const size_t position = format_.position();
  for (size_t i = 0; i < position; ++i) {
    if (a[i] == b[i]) continue;
    const TypeRef type = format_.types[i];
    const std::strong_ordering order = is_inline(a[i]) && is_inline(b[i]) && type->orders_as_words()
                                           ? a[i] <=> b[i]
                                           : compare_values(worker_.run().view, type, a[i], b[i]);
    if (std::is_neq(order)) return std::is_lt(order) != format_.descending[i];
  }
  return a[position] < b[position];
}

void TapeMerger::sink_first() {
  const Head head = heap_[0];
  size_t at = 0;
  for (size_t child = 1; child < heap_.size(); child = 2 * at + 1) {
    child += child + 1 < heap_.size() && before(heap_[child + 1].row, heap_[child].row) ? 1 : 0;
    if (before(head.row, heap_[child].row)) break;
    heap_[std::exchange(at, child)] = heap_[child];
  }
  heap_[at] = head;
}

/// Stops at the end of any page, since reading the next ends the life of its rows.
std::span<const Word* const> TapeMerger::next() {
  worker_.poll();
  rows_.clear();
  if (!heap_.empty() && heap_[0].row == heap_[0].reader->end) {
    heap_[0].row = read_page(*heap_[0].reader);
    if (heap_[0].row == nullptr) {
      heap_[0] = heap_.back();
      heap_.pop_back();
    }
  }
  const size_t width = format_.types.size();
  const size_t most = worker_.run().options.batch_rows;
  while (!heap_.empty() && rows_.size() < most) {
    sink_first();
    Head& first = heap_[0];
    rows_.push_back(std::exchange(first.row, first.row + width));
    if (first.row == first.reader->end) break;
  }
  return rows_;
}

}  // namespace trawl::exec
