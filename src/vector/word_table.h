#pragma once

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

  /// Writes each row's number, adding the keys that are new.
  void insert(std::span<const Vector> columns, size_t rows, uint32_t* ids);

  /// Writes each row's number, or kMissing. Safe on many threads at once.
  void find(std::span<const Vector> columns, size_t rows, uint32_t* ids) const;

 private:
  /// The digest of a one-word key is the word, so a hit touches nothing but its slot.
  struct [[gnu::packed]] Slot {
    Word digest = 0;
    uint32_t id = kMissing;
  };

  /// Rows are hashed and probed so many at a time.
  static constexpr size_t kBlock = 512;

  size_t home(Word digest) const;

  template <class Probe>
  void number_rows(std::span<const Vector> columns, size_t rows, uint32_t* ids, Probe probe) const;
  size_t settle_easy_rows(std::span<const Vector> columns, size_t first,
                          std::span<const Word> digests, uint32_t* ids, uint32_t* others) const;
  size_t locate(Word digest, std::span<const Vector> columns, size_t row) const;
  uint32_t insert_row(Word digest, std::span<const Vector> columns, size_t row);
  bool insert_by_runs(std::span<const Vector> columns, size_t rows, uint32_t* ids);
  bool insert_few_keys(std::span<const Vector> columns, size_t rows, uint32_t* ids);
  void grow();

  size_t width_;
  size_t size_ = 0;
  size_t mask_;
  int shift_;
  std::pmr::vector<Slot> slots_;  ///< A power of two, and one more that stays empty.
  std::pmr::vector<Word> keys_;
};

}  // namespace trawl
