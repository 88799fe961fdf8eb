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
TRAWL_VECTORIZE size_t mark_equal(std::span<const Word> words, Word wanted,
                                  uint8_t* __restrict marks) noexcept {
  for (size_t i = 0; i < words.size(); ++i) marks[i] = words[i] == wanted ? 1 : 0;
  uint32_t count = 0;
  for (size_t i = 0; i < words.size(); ++i) count += marks[i];
  return count;
}

/// Takes eight marks at a time, without a branch that depends on any one of them.
TRAWL_VECTORIZE void list_marked(const uint8_t* marks, size_t count,
                                 uint32_t* __restrict out) noexcept {
  static_assert(std::endian::native == std::endian::little);
  const uint32_t* const end = out + count;
  for (uint32_t row = 0; out != end; row += 8) {
    uint64_t eight = 0;
    std::memcpy(&eight, marks + row, sizeof eight);
    if (eight == 0) continue;
    const uint32_t* positions = kSetBits[(eight * 0x0102040810204080ULL) >> 56].data();
    for (size_t i = 0; i < 8; ++i) out[i] = row + positions[i];
    out += (eight * 0x0101010101010101ULL) >> 56;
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
  list_marked(marks, count, rows);
  return {rows, count};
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
