#pragma once

#include "store/mapped_file.h"
#include "value/view.h"

namespace trawl::store {

/// A snapshot's dictionary: each distinct string once, with its header, in order. The bytes of
/// IPv6 values and boxed integers are kept in it too. A *place* is an offset into it.
class StringHeap {
 public:
  explicit StringHeap(const MappedFile& file);

  /// The words for place 0; those for later places count up from them.
  Word inline_origin() const { return reinterpret_cast<Word>(bytes_.data()); }
  Word boxed_origin() const { return box(bytes_.data(), 0); }

  /// The verified bytes at a place that the file claims to be a string's.
  std::string_view at(uint64_t place) const {
    file_.require(place < bytes_.size(), "a string lies outside the heap");
    if (!verified_.has(place / kHeapBlockBytes)) verify(place / kHeapBlockBytes);
    const std::string_view text = bytes_of(inline_origin() + static_cast<Word>(place));
    file_.require(sizeof(uint32_t) + text.size() <= bytes_.size() - place,
                  "a string runs past the end of the heap");
    return text;
  }

  /// Readies a place for `at`. It need not be valid.
  void prefetch(uint64_t place) const { __builtin_prefetch(bytes_.data() + place); }

  std::optional<Word> find(std::string_view text) const;
  TextRange starting_with(std::string_view prefix) const;

 private:
  size_t block_count() const { return (bytes_.size() + kHeapBlockBytes - 1) / kHeapBlockBytes; }
  void verify(size_t block) const;
  uint64_t first_place_from(size_t block) const;

  template <class Before>
  uint64_t partition_point(Before before) const;

  const MappedFile& file_;
  std::string_view bytes_;
  const char* index_;
  mutable VerifiedBlocks verified_;
};

}  // namespace trawl::store
