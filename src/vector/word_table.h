#pragma once

#include <array>
#include <memory_resource>
#include <span>
#include <vector>

#include "vector/vector.h"

namespace trawl {

/// Numbers keys of a fixed count of words, from 0, in order of first appearance. Keys are equal if
/// their words are; KeyTable builds equality of values on that.
class WordTable {
 public:
  static constexpr uint32_t kMissing = UINT32_MAX;

  WordTable(size_t width, std::pmr::memory_resource* memory);

  size_t size() const { return size_; }
  size_t width() const { return width_; }
  const Word* key(size_t id) const { return &keys_[id * width_]; }

  /// Makes room for so many keys in all.
  void reserve(size_t keys);

  /// Writes each row's number, adding the keys that are new.
  void insert(std::span<const Vector> columns, size_t rows, uint32_t* ids);

  /// Writes each row's number, or kMissing. Safe on many threads at once.
  void find(std::span<const Vector> columns, size_t rows, uint32_t* ids) const;

 private:
  /// One cache line of keys, filled from the front. Those that find it full go on to the next. The
  /// digest of a one-word key is the word, so a hit touches nothing else.
  struct alignas(64) Bucket {
    static constexpr uint32_t kSlots = 5;

    std::array<Word, kSlots> digests{};
    std::array<uint32_t, kSlots> ids{kMissing, kMissing, kMissing, kMissing, kMissing};
    uint32_t size = 0;
  };

  /// Rows are hashed and probed so many at a time.
  static constexpr size_t kBlock = 512;

  static void look_at_home(const Bucket* buckets, const uint32_t* homes, size_t ahead,
                           std::span<const Word> digests, uint32_t* ids);

  size_t capacity() const;
  template <class Probe>
  void number_rows(std::span<const Vector> columns, size_t rows, uint32_t* ids, Probe probe) const;
  size_t settle_easy_rows(std::span<const Vector> columns, size_t first,
                          std::span<const Word> digests, uint32_t* ids, uint32_t* others) const;
  void place(Word digest, uint32_t id);
  uint32_t find_row(Word digest, std::span<const Vector> columns, size_t row) const;
  uint32_t insert_row(Word digest, std::span<const Vector> columns, size_t row);
  bool insert_by_runs(std::span<const Vector> columns, size_t rows, uint32_t* ids);
  bool insert_few_keys(std::span<const Vector> columns, size_t rows, uint32_t* ids);
  void grow();
  void resize(size_t buckets);

  size_t width_;
  size_t size_ = 0;
  size_t mask_ = 0;
  int shift_ = 0;
  std::pmr::vector<Bucket> buckets_;  ///< A power of two.
  std::pmr::vector<Word> keys_;
};

}  // namespace trawl
