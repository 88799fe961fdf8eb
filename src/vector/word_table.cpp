#include "vector/word_table.h"

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "base/error.h"
#include "base/vectorize.h"
#include "vector/selection.h"

namespace trawl {
namespace {

constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15ULL;
constexpr size_t kFirstCapacity = 128;

constexpr size_t kSparseSlots = 2048;
/// Tables with fewer slots stay in the cache by themselves.
constexpr size_t kCachedSlots = size_t{1} << 15;

/// How far ahead of the probes the slots of larger ones are fetched.
constexpr size_t kRowsAhead = 48;

/// So many equal words in a row are worth taking as a batch of their own.
constexpr size_t kLongRun = 96;

/// The most keys that a batch may range over and still be numbered through a plain array.
constexpr uint64_t kFewKeys = 256;

size_t home_of(uint64_t digest, int shift) {
  return (digest ^ digest >> 29) * kMultiplier >> shift;
}

TRAWL_VECTORIZE void find_homes(std::span<const Word> digests, int shift,
                                uint32_t* homes) noexcept {
  for (size_t i = 0; i < digests.size(); ++i)
    homes[i] = static_cast<uint32_t>(home_of(digests[i], shift));
}

Word fold(Word digest, Word word) {
  return static_cast<Word>(std::rotl(digest * kMultiplier, 32) + word);
}

TRAWL_VECTORIZE void fold_column(Vector column, size_t first, std::span<Word> digests) noexcept {
  if (column.is_constant()) {
    const Word word = column[0];
    for (Word& digest : digests) digest = fold(digest, word);
    return;
  }
  const Word* __restrict words = column.data() + first;
  for (size_t i = 0; i < digests.size(); ++i) digests[i] = fold(digests[i], words[i]);
}

void make_digests(std::span<const Vector> columns, size_t first, std::span<Word> digests) {
  if (columns.size() == 1 && !columns[0].is_constant()) {
    std::copy_n(columns[0].data() + first, digests.size(), digests.begin());
    return;
  }
  std::ranges::fill(digests, 0);
  for (const Vector& column : columns) fold_column(column, first, digests);
}

Word digest_of(std::span<const Vector> columns, size_t row) {
  Word digest = 0;
  for (const Vector& column : columns) digest = fold(digest, column[row]);
  return digest;
}

/// Appends a digit in base `radix` to each row's code.
TRAWL_VECTORIZE void append_digit(const Word* words, Word least, uint32_t radix,
                                  std::span<uint32_t> codes) noexcept {
  for (size_t i = 0; i < codes.size(); ++i) {
    codes[i] = codes[i] * radix + static_cast<uint32_t>(words[i] - least);
  }
}

TRAWL_VECTORIZE size_t count_leading_equal(std::span<const Word> words) noexcept {
  constexpr size_t kStride = 32;
  size_t count = 0;
  for (; count + kStride <= words.size(); count += kStride) {
    Word differences = 0;
    for (size_t i = 0; i < kStride; ++i) differences |= words[count + i] ^ words[0];
    if (differences != 0) break;
  }
  while (count < words.size() && words[count] == words[0]) ++count;
  return count;
}

/// A bit for each code, all of which are below 32.
TRAWL_VECTORIZE uint32_t codes_present(std::span<const uint32_t> codes) noexcept {
  uint32_t bits = 0;
  for (const uint32_t code : codes) bits |= uint32_t{1} << code;
  return bits;
}

}  // namespace

WordTable::WordTable(size_t width, std::pmr::memory_resource* memory)
    : width_(width),
      mask_(kFirstCapacity - 1),
      shift_(std::countl_zero(kFirstCapacity) + 1),
      slots_(kFirstCapacity + 1, memory),
      keys_(memory) {}

inline size_t WordTable::home(Word digest) const { return home_of(digest, shift_); }

/// Numbers the rows of a block whose keys lie in their first two slots, without a branch that could
/// be mispredicted. Lists the other rows, and returns how many those are.
size_t WordTable::settle_easy_rows(std::span<const Vector> columns, size_t first,
                                   std::span<const Word> digests, uint32_t* __restrict ids,
                                   uint32_t* __restrict others) const {
  // kMissing has every bit set.
  const auto unless = [](bool differs, uint32_t id) {
    return id | -static_cast<uint32_t>(differs);
  };
  std::array<uint32_t, kBlock + kRowsAhead> homes{};
  find_homes(digests, shift_, homes.data());
  const Slot* const slots = slots_.data();
  const size_t ahead = mask_ < kCachedSlots ? 0 : kRowsAhead;
  for (size_t i = 0; i < ahead; ++i) __builtin_prefetch(slots + homes[i]);
  for (size_t i = 0; i < digests.size(); ++i) {
    if (ahead != 0) {
      __builtin_prefetch(slots + homes[i + kRowsAhead]);
      __builtin_prefetch(reinterpret_cast<const char*>(slots + homes[i + kRowsAhead] + 2) - 1);
    }
    const Slot* slot = slots + homes[i];
    const uint32_t at_home = unless(slot[0].digest != digests[i], slot[0].id);
    ids[i] = at_home & unless(((slot[1].digest ^ digests[i]) | ~at_home) != 0, slot[1].id);
  }
  // The digest fixes the last word of a key, once the others are known.
  for (size_t column = 0; column + 1 < width_ && size_ > 0; ++column) {
    const Vector words = columns[column];
    for (size_t i = 0; i < digests.size(); ++i) {
      ids[i] = unless(key(std::min<size_t>(ids[i], size_ - 1))[column] != words[first + i], ids[i]);
    }
  }
  return list_equal({ids, digests.size()}, kMissing, others);
}

/// The slot that holds the row's key, or the empty one where it belongs.
[[gnu::always_inline]] inline size_t WordTable::locate(Word digest, std::span<const Vector> columns,
                                                       size_t row) const {
  const auto same_key = [&](uint32_t id) {
    const Word* words = key(id);
    return std::ranges::all_of(columns, [&](const Vector& c) { return c[row] == *words++; });
  };
  for (size_t at = home(digest);; at = (at + 1) & mask_) {
    const Slot slot = slots_[at];
    if (slot.id == kMissing) return at;
    if (slot.digest == digest && (columns.size() == 1 || same_key(slot.id))) return at;
  }
}

[[gnu::always_inline]] inline uint32_t WordTable::insert_row(Word digest,
                                                             std::span<const Vector> columns,
                                                             size_t row) {
  Slot& slot = slots_[locate(digest, columns, row)];
  if (slot.id != kMissing) return slot.id;
  for (const Vector& column : columns) keys_.push_back(column[row]);
  const auto id = static_cast<uint32_t>(size_++);
  slot = {digest, id};
  // A collision costs a mispredicted branch, so a small table is kept sparse.
  if (size_ * (mask_ < kSparseSlots ? 4 : 2) > mask_) grow();
  return id;
}

/// `probe(digest, row)` gives the number of a row that is not easy.
template <class Probe>
void WordTable::number_rows(std::span<const Vector> columns, size_t rows, uint32_t* ids,
                            Probe probe) const {
  std::array<Word, kBlock> digests;
  std::array<uint32_t, kBlock + kRunOverhang> others;
  for (size_t first = 0; first < rows; first += kBlock) {
    const std::span<Word> block(digests.data(), std::min(kBlock, rows - first));
    make_digests(columns, first, block);
    const size_t count = settle_easy_rows(columns, first, block, ids + first, others.data());
    for (const uint32_t i : std::span(others).first(count))
      ids[first + i] = probe(digests[i], first + i);
  }
}

void WordTable::insert(std::span<const Vector> columns, size_t rows, uint32_t* ids) {
  if (insert_few_keys(columns, rows, ids) || insert_by_runs(columns, rows, ids)) return;
  number_rows(columns, rows, ids,
              [&](Word digest, size_t row) { return insert_row(digest, columns, row); });
}

/// A value from an outer loop stays the same for many rows, and within those it is a constant.
bool WordTable::insert_by_runs(std::span<const Vector> columns, size_t rows, uint32_t* ids) {
  constexpr size_t kMostColumns = 4;
  if (columns.size() > kMostColumns || rows < 4 * kLongRun) return false;
  const auto runs_at = [&](const Vector& column, size_t row) {
    return std::all_of(column.data() + row, column.data() + row + kLongRun / 2,
                       [&](Word word) { return word == column[row]; });
  };
  const auto outer = std::ranges::find_if(columns, [&](const Vector& column) {
    return !column.is_constant() && runs_at(column, rows / 3) && runs_at(column, rows / 3 * 2);
  });
  if (outer == columns.end()) return false;
  std::array<Vector, kMostColumns> part;
  for (size_t first = 0, end = 0; first < rows; first = end) {
    end = first + count_leading_equal({outer->data() + first, rows - first});
    const bool run = end - first >= kLongRun;
    if (!run) end = std::min(first + kLongRun, rows);
    for (size_t i = 0; i < columns.size(); ++i) {
      const Word* words = columns[i].data() + first;
      part[i] = columns[i].is_constant()        ? columns[i]
                : run && &columns[i] == &*outer ? Vector::constant(words)
                                                : Vector::flat(words);
    }
    insert({part.data(), columns.size()}, end - first, ids + first);
  }
  return true;
}

/// Enums, flags, small numbers and values from outer loops span few keys within one batch. Each
/// such key is then hashed once.
bool WordTable::insert_few_keys(std::span<const Vector> columns, size_t rows, uint32_t* ids) {
  std::fill_n(ids, rows, 0);
  uint64_t combinations = 1;
  for (const Vector& column : columns) {
    if (column.is_constant()) continue;
    // The ends of a batch are usually enough to show that it spans too many.
    if (static_cast<uint64_t>(column[0]) - column[rows - 1] + kFewKeys > 2 * kFewKeys) return false;
    const auto [least, greatest] = range_of({column.data(), rows});
    const uint64_t span = static_cast<uint64_t>(greatest) - static_cast<uint64_t>(least);
    combinations *= std::min(span, kFewKeys) + 1;
    if (combinations > kFewKeys) return false;
    append_digit(column.data(), least, static_cast<uint32_t>(span + 1), {ids, rows});
  }
  std::array<uint32_t, kFewKeys> known;
  std::fill_n(known.begin(), combinations, kMissing);
  // Once every code that occurs has been seen, the rest need no test.
  size_t unseen = combinations <= 32 ? std::popcount(codes_present({ids, rows})) : combinations;
  size_t row = 0;
  for (; row < rows && unseen > 0; ++row) {
    uint32_t& id = known[ids[row]];
    if (id == kMissing) [[unlikely]] {
      id = insert_row(digest_of(columns, row), columns, row);
      --unseen;
    }
    ids[row] = id;
  }
#pragma GCC unroll 8
  for (; row < rows; ++row) ids[row] = known[ids[row]];
  return true;
}

void WordTable::find(std::span<const Vector> columns, size_t rows, uint32_t* ids) const {
  number_rows(columns, rows, ids,
              [&](Word digest, size_t row) { return slots_[locate(digest, columns, row)].id; });
}

void WordTable::grow() {
  if (size_ >= kMissing / 2) throw Error(Error::Kind::kRun, "more than 2 billion different keys");
  // There are many small tables at a time, and few that outgrow the cache.
  const int doublings =
      mask_ < kSparseSlots || (mask_ > kCachedSlots && mask_ < 8 * kCachedSlots) ? 2 : 1;
  mask_ = ((mask_ + 1) << doublings) - 1;
  shift_ -= doublings;
  std::pmr::vector<Slot> old(mask_ + 2, slots_.get_allocator());
  old.swap(slots_);
  size_t count = 0;
  for (const Slot slot : old) {
    old[count] = slot;
    count += slot.id != kMissing ? 1 : 0;
  }
  for (const Slot& slot : std::span(old).first(count)) {
    size_t at = home(slot.digest);
    while (slots_[at].id != kMissing) at = (at + 1) & mask_;
    slots_[at] = slot;
  }
}

}  // namespace trawl
