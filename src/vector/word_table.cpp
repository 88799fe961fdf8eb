#include "vector/word_table.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "base/error.h"
#include "base/hash.h"
#include "base/vectorize.h"
#include "vector/selection.h"

namespace trawl {
namespace {

constexpr size_t kFirstBuckets = 16;

/// Tables with fewer buckets stay in the cache by themselves.
constexpr size_t kCachedBuckets = size_t{1} << 12;

/// How far ahead of the probes the buckets of larger ones are fetched.
constexpr size_t kRowsAhead = 48;

constexpr size_t kTelling = 100;

/// So many equal words in a row are worth taking as a batch of their own.
constexpr size_t kLongRun = 96;

/// The most keys that a batch may range over and still be numbered through a plain array.
constexpr uint64_t kFewKeys = 256;

/// kMissing, which has every bit set, or else `id`.
uint32_t unless(bool differs, uint32_t id) { return id | -static_cast<uint32_t>(differs); }

size_t home_of(uint64_t digest, int shift) {
  return (digest ^ digest >> 29) * kHashMultiplier >> shift;
}

TRAWL_VECTORIZE void find_homes(std::span<const Word> digests, int shift,
                                uint32_t* homes) noexcept {
  for (size_t i = 0; i < digests.size(); ++i)
    homes[i] = static_cast<uint32_t>(home_of(digests[i], shift));
}

Word fold(Word digest, Word word) {
  return static_cast<Word>(std::rotl(digest * kHashMultiplier, 32) + word);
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

/// Finds each digest in its home bucket. `matches(bucket, digest)` has a bit for each slot.
template <class Bucket, class Matches>
[[gnu::always_inline]] inline void match_each(const Bucket* buckets, const uint32_t* homes,
                                              size_t ahead, std::span<const Word> digests,
                                              uint32_t* __restrict ids, Matches matches) {
  for (size_t i = 0; i < ahead; ++i) __builtin_prefetch(buckets + homes[i]);
  for (size_t i = 0; i < digests.size(); ++i) {
    if (ahead != 0) __builtin_prefetch(buckets + homes[i + kRowsAhead]);
    const Bucket& bucket = buckets[homes[i]];
    const uint32_t found = matches(bucket, digests[i]);
    ids[i] = unless(found == 0, bucket.ids[std::countr_zero(found | 1U << (Bucket::kSlots - 1))]);
  }
}

template <class Bucket>
uint32_t slots_with(const Bucket& bucket, Word digest) {
  uint32_t found = 0;
#pragma GCC unroll 5
  for (size_t i = 0; i < Bucket::kSlots; ++i) found |= (bucket.digests[i] == digest ? 1U : 0U) << i;
  return found;
}

#ifdef __x86_64__
/// The same with one comparison for each bucket, which the compiler cannot work out for itself.
template <class Bucket>
[[gnu::target("avx512f,bmi"), gnu::flatten]] void match_each_wide(const Bucket* buckets,
                                                                  const uint32_t* homes,
                                                                  size_t ahead,
                                                                  std::span<const Word> digests,
                                                                  uint32_t* ids) {
  const auto matches = [](const Bucket& bucket, Word digest) __attribute__((target("avx512f"))) {
    return _mm512_mask_cmpeq_epi64_mask((1U << Bucket::kSlots) - 1, _mm512_load_si512(&bucket),
                                        _mm512_set1_epi64(digest));
  };
  match_each(buckets, homes, ahead, digests, ids, matches);
}
#endif

}  // namespace

WordTable::WordTable(size_t width, std::pmr::memory_resource* memory)
    : width_(width), buckets_(memory), keys_(memory) {
  resize(kFirstBuckets);
}

void WordTable::look_at_home(const Bucket* buckets, const uint32_t* homes, size_t ahead,
                             std::span<const Word> digests, uint32_t* ids) {
#ifdef __x86_64__
  if (has_wide_vectors()) return match_each_wide(buckets, homes, ahead, digests, ids);
#endif
  match_each(buckets, homes, ahead, digests, ids, slots_with<Bucket>);
}

/// A key that is away from home costs a mispredicted branch, so a small table is kept sparse.
inline size_t WordTable::capacity() const {
  return mask_ < kCachedBuckets ? 2 * (mask_ + 1) : 3 * (mask_ + 1) + mask_ / 4;
}

/// Numbers the rows of a block whose keys lie in their home buckets, without a branch that could
/// be mispredicted. Lists the other rows, and returns how many those are.
size_t WordTable::settle_easy_rows(std::span<const Vector> columns, size_t first,
                                   std::span<const Word> digests, uint32_t* __restrict ids,
                                   uint32_t* __restrict others) const {
  std::array<uint32_t, kBlock + kRowsAhead> homes;
  find_homes(digests, shift_, homes.data());
  std::fill_n(homes.begin() + digests.size(), kRowsAhead, 0);
  look_at_home(buckets_.data(), homes.data(), mask_ < kCachedBuckets ? 0 : kRowsAhead, digests,
               ids);
  // The digest fixes the last word of a key, once the others are known.
  for (size_t column = 0; column + 1 < width_ && size_ > 0; ++column) {
    const Vector words = columns[column];
    for (size_t i = 0; i < digests.size(); ++i) {
      ids[i] = unless(key(std::min<size_t>(ids[i], size_ - 1))[column] != words[first + i], ids[i]);
    }
  }
  return list_equal({ids, digests.size()}, kMissing, others);
}

[[gnu::always_inline]] inline uint32_t WordTable::find_row(Word digest,
                                                           std::span<const Vector> columns,
                                                           size_t row) const {
  const auto same_key = [&](uint32_t id) {
    const Word* words = key(id);
    return std::ranges::all_of(columns, [&](const Vector& c) { return c[row] == *words++; });
  };
  for (size_t at = home_of(digest, shift_);; at = (at + 1) & mask_) {
    const Bucket& bucket = buckets_[at];
    uint32_t found = slots_with(bucket, digest) & ((1U << bucket.size) - 1);
    for (; found != 0; found &= found - 1) {
      const uint32_t id = bucket.ids[std::countr_zero(found)];
      if (columns.size() == 1 || same_key(id)) return id;
    }
    if (bucket.size < Bucket::kSlots) return kMissing;
  }
}

inline void WordTable::place(Word digest, uint32_t id) {
  size_t at = home_of(digest, shift_);
  while (buckets_[at].size == Bucket::kSlots) at = (at + 1) & mask_;
  Bucket& bucket = buckets_[at];
  bucket.digests[bucket.size] = digest;
  bucket.ids[bucket.size++] = id;
}

[[gnu::always_inline]] inline uint32_t WordTable::insert_row(Word digest,
                                                             std::span<const Vector> columns,
                                                             size_t row) {
  if (const uint32_t id = find_row(digest, columns, row); id != kMissing) return id;
  if (size_ == capacity()) grow();
  for (const Vector& column : columns) keys_.push_back(column[row]);
  place(digest, static_cast<uint32_t>(size_));
  return static_cast<uint32_t>(size_++);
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
  const size_t known = size_;
  number_rows(columns, rows, ids, [&](Word digest, size_t row) {
    // A batch that starts with nothing but new keys is likely to go on so.
    if (row == kTelling && size_ == known + kTelling) reserve(known + rows);
    return insert_row(digest, columns, row);
  });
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
              [&](Word digest, size_t row) { return find_row(digest, columns, row); });
}

void WordTable::grow() {
  if (size_ >= kMissing / 2) throw Error(Error::Kind::kRun, "more than 2 billion different keys");
  // There are many small tables at a time, and few that outgrow the cache.
  resize((mask_ + 1) * (mask_ < 4 * kCachedBuckets ? 4 : 2));
}

void WordTable::reserve(size_t keys) {
  if (keys > capacity()) resize(std::bit_ceil(keys / (keys <= 2 * kCachedBuckets ? 2 : 3) + 1));
}

void WordTable::resize(size_t buckets) {
  std::pmr::vector<Bucket> old(buckets, buckets_.get_allocator());
  old.swap(buckets_);
  mask_ = buckets - 1;
  shift_ = std::countl_zero(buckets) + 1;
  keys_.reserve(capacity() * width_);
  // Gathered first, since a loop over each bucket's keys would be mispredicted every time.
  constexpr size_t kAtOnce = kFirstBuckets;
  std::array<std::pair<Word, uint32_t>, (kAtOnce + 1) * Bucket::kSlots> moving;
  for (size_t first = 0; first < old.size(); first += kAtOnce) {
    size_t count = 0;
    for (const Bucket& bucket : std::span(old).subspan(first, kAtOnce)) {
      for (size_t i = 0; i < Bucket::kSlots; ++i)
        moving[count + i] = {bucket.digests[i], bucket.ids[i]};
      count += bucket.size;
    }
    for (const auto& [digest, id] : std::span(moving).first(count)) place(digest, id);
  }
}

}  // namespace trawl
