#pragma once

#include <span>

#include "value/word.h"

namespace trawl::store {

/// While a snapshot is written, a word that stands for bytes in a dictionary: a string, an IPv6
/// value or a boxed integer. Such words lie between null and the inline words.
inline constexpr Word kFirstHeapRef = kNull + 1;

constexpr Word heap_ref(uint32_t place) { return kFirstHeapRef + place; }
constexpr uint32_t place_of(Word ref) { return static_cast<uint32_t>(ref - kFirstHeapRef); }

/// So many bytes past an array of codes may be read or overwritten.
inline constexpr size_t kCodeSlack = 8;

/// Numbers the words of an array with codes from 0: first null, if there is one, then a range of
/// places in the heap, then a range of inline words. Stored in files as it is.
struct Frame {
  Word inline_base = 0;
  uint64_t inline_count = 0;
  uint32_t heap_base = 0;
  uint32_t heap_count = 0;
  uint32_t null_count = 0;  ///< 0 or 1.
  uint32_t width = 0;       ///< Bytes in a code: 0, 1, 2, 4, 5 or 8. Five fit an IPv4 subnet.

  uint64_t first_inline_code() const { return uint64_t{null_count} + heap_count; }
  uint64_t code_count() const { return first_inline_code() + inline_count; }
};

/// The narrowest width that has `count` codes.
uint32_t width_for(uint64_t count);

/// Finds the tightest frame around null, heap references and inline words.
class FrameFinder {
 public:
  struct Extremes {
    Word least = INT64_MAX;
    Word most = kNull;
    Word least_inline = INT64_MAX;
    Word least_ref = INT64_MAX;
    Word most_ref = kNull;
  };

  void add(std::span<const Word> words) noexcept;
  Frame frame() const;

 private:
  Extremes extremes_;
};

/// The frame of the inline words from `first` to `last`.
Frame frame_between(Word first, Word last);

/// Writes `frame.width` bytes for each word.
void encode(const Frame& frame, std::span<const Word> words, char* out) noexcept;

/// Turns an array of codes into words.
struct Decoder {
  enum class Mode : uint8_t { kAdd, kAddOrNull, kMixed, kTable };

  /// `heap` is the word for place 0 of the heap; later places count up from it.
  static Decoder of(const Frame& frame, Word heap);

  /// Gives the codes themselves.
  static Decoder of_codes(uint32_t width) { return {.width = width}; }

  Mode mode = Mode::kAdd;
  uint32_t width = 0;
  uint64_t add = 0;
  uint64_t heap_add = 0;  ///< For kMixed, like the next two.
  uint64_t first_heap_code = 0;
  uint64_t first_inline_code = 0;
  const Word* table = nullptr;  ///< For kTable: the word for each code.
};

/// Decodes the codes that start at `codes`.
void decode_run(const Decoder& decoder, const char* codes, std::span<Word> out) noexcept;

/// Decodes code number `row_of(word)` for each word of `rows`. `out` may be `rows.data()`.
void decode_at(const Decoder& decoder, const char* codes, std::span<const Word> rows,
               Word* out) noexcept;

}  // namespace trawl::store
