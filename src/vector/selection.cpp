#include "vector/selection.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/vectorize.h"

namespace trawl {
namespace {

/// For each byte, the positions of its set bits.
constexpr auto kSetBits = [] {
  std::array<std::array<uint32_t, 8>, 256> table{};
  for (uint32_t byte = 0; byte < 256; ++byte) {
    size_t count = 0;
    for (uint32_t bit = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) table[byte][count++] = bit;
    }
  }
  return table;
}();

/// Returns how many are marked.
template <class T>
TRAWL_VECTORIZE size_t mark_equal(std::span<const T> words, T wanted,
                                  uint8_t* __restrict marks) noexcept {
  for (size_t i = 0; i < words.size(); ++i) marks[i] = words[i] == wanted ? 1 : 0;
  uint32_t count = 0;
  for (size_t i = 0; i < words.size(); ++i) count += marks[i];
  return count;
}

/// Takes eight marks at a time, without a branch that depends on any one of them.
TRAWL_VECTORIZE void list_marked(const uint8_t* marks, size_t count, uint32_t first,
                                 uint32_t* __restrict out) noexcept {
  static_assert(std::endian::native == std::endian::little);
  const uint32_t* const end = out + count;
  for (uint32_t row = 0; out != end; row += 8) {
    uint64_t eight = 0;
    std::memcpy(&eight, marks + row, sizeof eight);

    const uint32_t* positions = kSetBits[(eight * 0x0102040810204080ULL) >> 56].data();
    for (size_t i = 0; i < 8; ++i) out[i] = first + row + positions[i];
    out += (eight * 0x0101010101010101ULL) >> 56;
  }
}

/// Lists the `count` rows that are not `usual`, passing quickly over the blocks that have none.
TRAWL_VECTORIZE void list_rare(std::span<const Word> words, Word usual, size_t count,
                               uint32_t* out) noexcept {
  constexpr size_t kBlock = 32;
  size_t found = 0;
  for (size_t first = 0; found < count; first += kBlock) {
    const size_t end = std::min(first + kBlock, words.size());
    Word differences = end - first == kBlock ? 0 : 1;
    if (differences == 0) {
      for (size_t i = 0; i < kBlock; ++i) differences |= words[first + i] ^ usual;
    }
    for (size_t row = first; differences != 0 && row < end; ++row) {
      out[found] = static_cast<uint32_t>(row);
      found += words[row] != usual ? 1 : 0;
    }
  }
}

template <class T>
[[gnu::always_inline]] inline void fill_runs(const T* values, const Runs runs, T* out) {
  size_t begin = 0;
  for (size_t run = 0; run < runs.size(); ++run) {
    const size_t end = runs.end(run);
    const T value = values[run];
    do {
      for (size_t i = 0; i < kRunOverhang; ++i) out[begin + i] = value;
      begin += kRunOverhang;
    } while (begin < end);
    begin = end;
  }
}

}  // namespace

Selection rows_equal(std::span<const Word> words, Word wanted, Arena& arena) {
  auto* marks = arena.allocate<uint8_t>(words.size() + 8);
  std::fill_n(marks + words.size(), 8, 0);
  const size_t count = mark_equal(words, wanted, marks);
  auto* rows = arena.allocate<uint32_t>(count + 8);
  list_marked(marks, count, 0, rows);
  return {rows, count};
}

TRAWL_VECTORIZE std::optional<size_t> count_true(std::span<const Word> truths) noexcept {
  uint64_t count = 0;
  Word any = 0;
  for (const Word truth : truths) {
    count += truth;
    any |= truth;
  }
  return any < 0 ? std::nullopt : std::optional<size_t>(count);
}

Selection rows_with_truth(std::span<const Word> truths, bool wanted, size_t count, Arena& arena) {
  constexpr size_t kRare = 64;
  if (count * kRare > truths.size()) return rows_equal(truths, wanted ? 1 : 0, arena);
  auto* rows = arena.allocate<uint32_t>(count + 1);
  list_rare(truths, wanted ? 0 : 1, count, rows);
  return {rows, count};
}

size_t list_equal(std::span<const uint32_t> numbers, uint32_t wanted, uint32_t* out) noexcept {
  constexpr size_t kBlock = 512;
  size_t total = 0;
  for (size_t first = 0; first < numbers.size(); first += kBlock) {
    std::array<uint8_t, kBlock> marks{};
    const size_t count = mark_equal(
        numbers.subspan(first, std::min(kBlock, numbers.size() - first)), wanted, marks.data());
    list_marked(marks.data(), count, static_cast<uint32_t>(first), out + total);
    total += count;
  }
  return total;
}

void gather(const Word* words, std::span<const uint32_t> rows, Word* out) noexcept {
#pragma GCC unroll 4
  for (size_t i = 0; i < rows.size(); ++i) out[i] = words[rows[i]];
}

TRAWL_VECTORIZE void offset_rows(Word first, std::span<const uint32_t> rows, Word* out) noexcept {
  for (size_t i = 0; i < rows.size(); ++i) out[i] = first + rows[i];
}

TRAWL_VECTORIZE void count_from(Word first, std::span<Word> out) noexcept {
  for (size_t i = 0; i < out.size(); ++i) out[i] = first + static_cast<Word>(i);
}

size_t Runs::find(size_t row) const {
  return ends == nullptr ? row : std::upper_bound(ends, ends + size(), row) - ends;
}

TRAWL_VECTORIZE void spread(const Word* words, const Runs& runs, Word* out) noexcept {
  fill_runs(words, runs, out);
}

TRAWL_VECTORIZE void spread(const uint32_t* numbers, const Runs& runs, uint32_t* out) noexcept {
  fill_runs(numbers, runs, out);
}

}  // namespace trawl
