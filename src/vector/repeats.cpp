#include "vector/repeats.h"

#include <algorithm>
#include <bit>

#include "base/hash.h"

namespace trawl {
namespace {

/// `digests` are equal for equal rows. `confirm` tells whether two rows with equal digests are.
template <class Confirm>
Repeats find_by_digest(const Word* digests, const Runs runs, Arena& arena, Confirm confirm) {
  const size_t rows = runs.end(runs.size() - 1);
  const size_t capacity = std::bit_ceil(rows * 2);
  const int shift = std::countl_zero(capacity) + 1;
  // A slot holds the id of the last new row that came to it; there is no probing. An id from an
  // earlier run is as good as none.
  auto* __restrict slots = arena.allocate<uint32_t>(capacity);
  std::fill_n(slots, capacity, 0);
  auto* __restrict seen = arena.allocate<Word>(rows);
  auto* __restrict firsts = arena.allocate<uint32_t>(rows);
  auto* __restrict ids = arena.allocate<uint32_t>(rows);
  uint32_t count = 0;
  for (size_t run = 0, row = 0; run < runs.size(); ++run) {
    const auto add = [&](uint32_t& slot) {
      seen[count] = digests[row];
      firsts[count] = static_cast<uint32_t>(row);
      ids[row] = slot = count++;
    };
    const uint32_t first_id = count;
    add(slots[digests[row] * kHashMultiplier >> shift]);
    for (const size_t end = runs.end(run); ++row < end;) {
      uint32_t& slot = slots[digests[row] * kHashMultiplier >> shift];
      if (seen[slot] == digests[row] && slot >= first_id && confirm(firsts[slot], row)) [[likely]] {
        ids[row] = slot;
      } else {
        add(slot);
      }
    }
  }
  return {{firsts, count}, {ids, rows}};
}

}  // namespace

Repeats find_repeats(std::span<const Word* const> columns, const Runs& runs, Arena& arena) {
  if (columns.size() == 1) {
    return find_by_digest(columns[0], runs, arena, [](uint32_t, uint32_t) { return true; });
  }
  const size_t rows = runs.end(runs.size() - 1);
  Word* digests = arena.allocate<Word>(rows);
  std::fill_n(digests, rows, 0);
  for (const Word* column : columns) {
    for (size_t row = 0; row < rows; ++row) {
      digests[row] = static_cast<Word>(std::rotl(digests[row] * kHashMultiplier, 32) + column[row]);
    }
  }
  return find_by_digest(digests, runs, arena, [&](uint32_t a, uint32_t b) {
    return std::ranges::all_of(columns, [&](const Word* column) { return column[a] == column[b]; });
  });
}

}  // namespace trawl
