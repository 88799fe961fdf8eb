#include "vector/word_table.h"

#include <algorithm>
#include <array>
#include <bit>

#include "base/error.h"
#include "base/vectorize.h"

namespace trawl {
namespace {

constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15ULL;
constexpr size_t kFirstCapacity = 64;

/// Tables with fewer slots stay in the cache by themselves.
constexpr size_t kCachedSlots = size_t{1} << 13;

/// The most keys that a batch may range over and still be numbered through a plain array.
constexpr uint64_t kFewKeys = 256;

Word fold(Word digest, Word word) {
  return static_cast<Word>(std::rotl(digest * kMultiplier, 32) + word);
}

TRAWL_VECTORIZE void fold_column(const Word* __restrict words, std::span<Word> digests) noexcept {
  for (size_t i = 0; i < digests.size(); ++i) digests[i] = fold(digests[i], words[i]);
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

}  // namespace

WordTable::WordTable(size_t width, std::pmr::memory_resource* memory)
    : width_(width),
      shift_(std::countl_zero(kFirstCapacity) + 1),
      slots_(kFirstCapacity, memory),
      keys_(memory) {}

inline size_t WordTable::home(Word digest) const {
  const auto bits = static_cast<uint64_t>(digest);
  return (bits ^ bits >> 29) * kMultiplier >> shift_;
}

void WordTable::prepare_block(std::span<const Vector> columns, size_t first,
                              std::span<Word> digests) const {
  std::ranges::fill(digests, 0);
  for (const Vector& column : columns) {
    if (column.is_constant()) {
      for (Word& digest : digests) digest = fold(digest, column[0]);
    } else {
      fold_column(column.data() + first, digests);
    }
  }
  if (slots_.size() < kCachedSlots) return;
  for (const Word digest : digests) __builtin_prefetch(&slots_[home(digest)]);
}

/// The slot that holds the row's key, or the empty one where it belongs.
[[gnu::always_inline]] inline size_t WordTable::locate(Word digest, std::span<const Vector> columns,
                                                       size_t row) const {
  const auto same_key = [&](uint32_t id) {
    const Word* words = key(id);
    return std::ranges::all_of(columns, [&](const Vector& c) { return c[row] == *words++; });
  };
  for (size_t at = home(digest);; at = (at + 1) & (slots_.size() - 1)) {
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
  if (size_ * 2 > slots_.size()) grow();
  return id;
}

void WordTable::insert(std::span<const Vector> columns, size_t rows, uint32_t* ids) {
  if (insert_few_keys(columns, rows, ids)) return;
  std::array<Word, kBlock> digests;
  for (size_t first = 0; first < rows; first += kBlock) {
    const size_t count = std::min(kBlock, rows - first);
    prepare_block(columns, first, {digests.data(), count});
    for (size_t i = 0; i < count; ++i) ids[first + i] = insert_row(digests[i], columns, first + i);
  }
}

/// Enums, flags, small numbers and values from outer loops span few keys within one batch. Each
/// such key is then hashed once.
bool WordTable::insert_few_keys(std::span<const Vector> columns, size_t rows, uint32_t* ids) {
  std::fill_n(ids, rows, 0);
  uint64_t combinations = 1;
  for (const Vector& column : columns) {
    if (column.is_constant()) continue;
    const auto [least, greatest] = range_of({column.data(), rows});
    const uint64_t span = static_cast<uint64_t>(greatest) - static_cast<uint64_t>(least);
    if (span >= kFewKeys || (combinations *= span + 1) > kFewKeys) return false;
    append_digit(column.data(), least, static_cast<uint32_t>(span + 1), {ids, rows});
  }
  std::array<uint32_t, kFewKeys> known;
  std::fill_n(known.begin(), combinations, kMissing);
#pragma GCC unroll 4
  for (size_t row = 0; row < rows; ++row) {
    uint32_t& id = known[ids[row]];
    if (id == kMissing) [[unlikely]] {
      id = insert_row(digest_of(columns, row), columns, row);
    }
    ids[row] = id;
  }
  return true;
}

void WordTable::find(std::span<const Vector> columns, size_t rows, uint32_t* ids) const {
  std::array<Word, kBlock> digests;
  for (size_t first = 0; first < rows; first += kBlock) {
    const size_t count = std::min(kBlock, rows - first);
    prepare_block(columns, first, {digests.data(), count});
    for (size_t i = 0; i < count; ++i) {
      ids[first + i] = slots_[locate(digests[i], columns, first + i)].id;
    }
  }
}

void WordTable::grow() {
  if (size_ >= kMissing / 2) throw Error(Error::Kind::kRun, "more than 2 billion different keys");
  const int doublings = slots_.size() < (size_t{1} << 16) ? 2 : 1;
  std::pmr::vector<Slot> old(slots_.size() << doublings, slots_.get_allocator());
  old.swap(slots_);
  shift_ -= doublings;
  for (const Slot& slot : old) {
    if (slot.id == kMissing) continue;
    size_t at = home(slot.digest);
    while (slots_[at].id != kMissing) at = (at + 1) & (slots_.size() - 1);
    slots_[at] = slot;
  }
}

}  // namespace trawl
