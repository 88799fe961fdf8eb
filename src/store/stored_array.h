#pragma once

#include <vector>

#include "store/string_heap.h"

namespace trawl::store {

/// What the words of an array may be. Anything else is damage.
struct Domain {
  enum class Heap : uint8_t { kNone, kInline, kBoxed };

  Word least = kLastBoxed + 1;  ///< Of the inline words; there are none if `most` is less.
  Word most = INT64_MAX;
  Heap heap = Heap::kNone;
  size_t boxed_bytes = 0;  ///< The one size that its bytes in the heap have; 0 for any.
  bool offsets = false;    ///< Whether it climbs from the first word of its frame to the last.
};

/// An array of a mapped file. It verifies each block, and the strings that the block refers to,
/// when that is first read.
class StoredArray {
 public:
  StoredArray(const MappedFile& file, const StringHeap& heap, const ArrayEntry& entry,
              const Domain& domain);

  const Frame& frame() const { return entry_.frame; }
  bool has_nulls() const { return has_nulls_; }

  /// From now on, code `i` reads as `table[i]`.
  void read_through(std::vector<Word> table);

  void read_run(uint32_t first, std::span<Word> out) const {
    if (!verified_.all()) verify_run(first, out.size());
    const char* codes = codes_ + size_t{first} * decoder_.width;
    decode_run(decoder_, codes, out);
    // A scan comes back for the next run, after other work that stops the processor's own guess.
    const size_t bytes = out.size() >= kScanRows ? out.size() * decoder_.width : 0;
    for (size_t at = bytes; at < 2 * bytes; at += 64) __builtin_prefetch(codes + at, 0, 2);
  }

  /// Reads row `row_of(word) + shift` for each word of `rows`. `out` may be `rows.data()`.
  void read_at(std::span<const Word> rows, Word* out, uint32_t shift = 0) const {
    if (!verified_.all()) verify_at(rows, shift);
    decode_at(decoder_, codes_ + size_t{shift} * decoder_.width, rows, out);
  }

 private:
  static constexpr size_t kScanRows = 512;

  void check_frame() const;
  void verify_run(uint32_t first, size_t count) const;
  void verify_at(std::span<const Word> rows, uint32_t shift) const;
  void verify(size_t block) const;
  void verify_strings(std::span<const Word> codes) const;

  Decoder decoder_;
  const char* codes_ = nullptr;
  mutable VerifiedBlocks verified_;
  bool has_nulls_;
  ArrayEntry entry_;
  Domain domain_;
  std::vector<Word> table_;
  const MappedFile& file_;
  const StringHeap& heap_;
};

}  // namespace trawl::store
