#include "store/string_heap.h"

namespace trawl::store {

StringHeap::StringHeap(const MappedFile& file)
    : file_(file),
      bytes_(file.bytes(file.header().heap_offset, file.header().heap_bytes)),
      index_(file.bytes(file.header().heap_index_offset, (block_count() + 1) * sizeof(HeapBlock))
                 .data()),
      verified_(block_count()) {}

void StringHeap::verify(size_t block) const {
  const auto [first, checksum] = load_stored<HeapBlock>(index_, block);
  const uint64_t end = load_stored<HeapBlock>(index_, block + 1).first;
  file_.require(first <= end && end <= bytes_.size(), "the heap's index is out of order");
  file_.require_checksum(bytes_.substr(first, end - first), checksum);
  verified_.add(block);
}

uint64_t StringHeap::first_place_from(size_t block) const {
  if (!verified_.has(block)) verify(block);
  return load_stored<HeapBlock>(index_, block).first;
}

/// The place of the first string that `before` rejects, or else the heap's size.
template <class Before>
uint64_t StringHeap::partition_point(Before before) const {
  uint64_t place = 0;
  for (size_t low = 0, high = block_count(); low < high;) {
    const size_t middle = low + (high - low) / 2;
    const uint64_t first = first_place_from(middle);
    if (first < bytes_.size() && before(at(first))) {
      place = first;
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  while (place < bytes_.size()) {
    const std::string_view text = at(place);
    if (!before(text)) break;
    place += sizeof(uint32_t) + text.size();
  }
  return place;
}

std::optional<Word> StringHeap::find(std::string_view text) const {
  const uint64_t place = partition_point([&](std::string_view other) { return other < text; });
  if (place == bytes_.size() || at(place) != text) return std::nullopt;
  return inline_origin() + static_cast<Word>(place);
}

TextRange StringHeap::starting_with(std::string_view prefix) const {
  const uint64_t first = partition_point([&](std::string_view text) { return text < prefix; });
  const uint64_t last = partition_point(
      [&](std::string_view text) { return text.substr(0, prefix.size()) <= prefix; });
  return {inline_origin() + static_cast<Word>(first), inline_origin() + static_cast<Word>(last)};
}

}  // namespace trawl::store
