#include "store/stored_array.h"

#include <algorithm>

#include "base/error.h"
#include "base/vectorize.h"

namespace trawl::store {
namespace {

TRAWL_VECTORIZE bool all_below(std::span<const Word> codes, uint64_t limit) noexcept {
  uint64_t beyond = 0;
  for (const Word code : codes) beyond |= static_cast<uint64_t>(code) >= limit ? 1 : 0;
  return beyond == 0;
}

TRAWL_VECTORIZE bool never_falls(std::span<const Word> codes) noexcept {
  uint64_t falls = 0;
  for (size_t i = 1; i < codes.size(); ++i) falls |= codes[i] < codes[i - 1] ? 1 : 0;
  return falls == 0;
}

TRAWL_VECTORIZE std::pair<uint32_t, uint32_t> row_range(std::span<const Word> rows) noexcept {
  uint32_t first = UINT32_MAX;
  uint32_t last = 0;
  for (const Word row : rows) {
    first = std::min(first, row_of(row));
    last = std::max(last, row_of(row));
  }
  return {first, last};
}

}  // namespace

StoredArray::StoredArray(const MappedFile& file, const StringHeap& heap, const ArrayEntry& entry,
                         const Domain& domain)
    : decoder_(Decoder::of(entry.frame, domain.heap == Domain::Heap::kInline
                                            ? heap.inline_origin()
                                            : heap.boxed_origin())),
      verified_(entry.blocks()),
      has_nulls_(entry.frame.null_count > 0),
      entry_(entry),
      domain_(domain),
      file_(file),
      heap_(heap) {
  check_frame();
  codes_ = file.bytes(entry.offset, entry.bytes()).data();
  if (entry.frame.width == 0) verify_strings(std::array{Word{0}});
}

void StoredArray::check_frame() const {
  const Frame& frame = entry_.frame;
  const uint64_t room = static_cast<uint64_t>(domain_.most) - frame.inline_base;
  const bool inline_fits = frame.inline_count == 0 ||
                           (frame.inline_base >= domain_.least &&
                            frame.inline_base <= domain_.most && frame.inline_count - 1 <= room);
  const bool heap_fits = frame.heap_count == 0 || domain_.heap != Domain::Heap::kNone;
  const bool offsets_fit = !domain_.offsets || (frame.null_count == 0 && frame.inline_base == 0);
  file_.require(inline_fits && heap_fits && offsets_fit && frame.null_count <= 1 &&
                    frame.code_count() > 0 && frame.width == width_for(frame.code_count()),
                "a column's range does not fit its type");
}

void StoredArray::read_through(std::vector<Word> table) {
  file_.require(table.size() == frame().code_count(), "a column's table has the wrong size");
  table_ = std::move(table);
  decoder_.mode = Decoder::Mode::kTable;
  decoder_.table = table_.data();
  has_nulls_ = std::ranges::find(table_, kNull) != table_.end();
}

void StoredArray::verify_run(uint32_t first, size_t count) const {
  if (count == 0) return;
  expect(first + count <= entry_.rows, "rows that the column has");
  for (size_t block = first / kBlockRows; block * kBlockRows < first + count; ++block) {
    if (!verified_.has(block)) verify(block);
  }
}

void StoredArray::verify_at(std::span<const Word> rows, uint32_t shift) const {
  if (rows.empty()) return;
  // Rows that lie close together are quicker to verify as one run.
  const auto [first, last] = row_range(rows);
  if (last - first < std::max<size_t>(rows.size() * 32, kBlockRows)) {
    return verify_run(first + shift, size_t{last} - first + 1);
  }
  size_t known = SIZE_MAX;
  for (const Word row : rows) {
    const size_t block = (size_t{row_of(row)} + shift) / kBlockRows;
    if (block == known) continue;
    verify_run(row_of(row) + shift, 1);
    known = block;
  }
}

void StoredArray::verify(size_t block) const {
  const size_t width = frame().width;
  const size_t first = block * kBlockRows;
  const size_t end = std::min<size_t>(first + kBlockRows, entry_.rows);
  file_.require_checksum({codes_ + first * width, (end - first) * width},
                         load_stored<uint64_t>(codes_ + entry_.code_bytes(), block));

  // Offsets must also climb from one block to the next.
  const size_t from = domain_.offsets && first > 0 ? first - 1 : first;
  std::array<Word, kBlockRows + 1> room;
  const std::span<Word> codes(room.data(), end - from);
  decode_run(Decoder::of_codes(width), codes_ + from * width, codes);
  file_.require(all_below(codes, frame().code_count()), "a value is out of its column's range");
  if (domain_.offsets) {
    const auto last = static_cast<Word>(frame().code_count() - 1);
    file_.require(never_falls(codes) && (first > 0 || codes.front() == 0) &&
                      (end < entry_.rows || codes.back() == last),
                  "a list's offsets are out of order");
  }
  verify_strings(codes);
  verified_.add(block);
}

void StoredArray::verify_strings(std::span<const Word> codes) const {
  const Frame frame = entry_.frame;
  if (frame.heap_count == 0) return;
  if (frame.inline_count == 0) {
    for (const Word code : codes) heap_.prefetch(frame.heap_base + code);
  }
  for (const Word code : codes) {
    const uint64_t index = static_cast<uint64_t>(code) - frame.null_count;
    if (index >= frame.heap_count) continue;
    const size_t size = heap_.at(frame.heap_base + index).size();
    file_.require(domain_.boxed_bytes == 0 || size == domain_.boxed_bytes,
                  "a value has the wrong size");
  }
}

}  // namespace trawl::store
