#include "store/frame.h"

#include <algorithm>
#include <type_traits>

#include "base/vectorize.h"

// The loops are inlined by force, so that each is compiled for its caller's instruction set.

namespace trawl::store {
namespace {

static_assert(std::endian::native == std::endian::little, "Snapshot files are little-endian.");

using Mode = Decoder::Mode;

/// The narrowest integer that holds a code.
template <unsigned kWidth>
using Code = std::conditional_t<
    kWidth <= 1, uint8_t,
    std::conditional_t<kWidth == 2, uint16_t, std::conditional_t<kWidth == 4, uint32_t, uint64_t>>>;

template <unsigned kWidth>
[[gnu::always_inline]] inline uint64_t load(const char* codes, size_t index) {
  Code<kWidth> code = 0;
  if constexpr (kWidth > 0) std::memcpy(&code, codes + index * kWidth, sizeof code);
  return kWidth == 5 ? code & ((uint64_t{1} << 40) - 1) : code;
}

template <Mode kMode>
[[gnu::always_inline]] inline Word word_of(const Decoder& decoder, uint64_t code) {
  if constexpr (kMode == Mode::kTable) return decoder.table[code];
  const auto word = static_cast<Word>(decoder.add + code);
  if constexpr (kMode == Mode::kAdd) return word;
  // Masks, not branches: nulls are hard to predict.
  const auto choose = [](bool first, Word a, Word b) { return b ^ ((a ^ b) & -Word{first}); };
  if constexpr (kMode == Mode::kAddOrNull) return choose(code == 0, kNull, word);
  const auto boxed = static_cast<Word>(decoder.heap_add + code);
  return choose(code < decoder.first_heap_code, kNull,
                choose(code < decoder.first_inline_code, boxed, word));
}

/// Decodes five-byte codes eight at a time, which the compiler cannot work out for itself. Returns
/// how many it did: it stops before its loads would pass the last code.
[[gnu::always_inline]] inline size_t add_to_five_byte_codes(const char* codes, uint64_t add,
                                                            std::span<Word> out) {
  using Eight = uint64_t __attribute__((vector_size(64)));
  constexpr Eight kShifts = {0, 40, 16, 56, 32, 8, 48, 24};
  size_t done = 0;
  for (; done * 5 + sizeof(Eight) <= out.size() * 5; done += 8) {
    Eight bytes;
    std::memcpy(&bytes, codes + done * 5, sizeof bytes);
    const Eight low = __builtin_shufflevector(bytes, bytes, 0, 0, 1, 1, 2, 3, 3, 4);
    const Eight high = __builtin_shufflevector(bytes, bytes, 1, 1, 2, 2, 3, 4, 4, 5);
    const Eight words = ((low >> kShifts | high << 1 << (63 - kShifts)) & 0xff'ffff'ffff) + add;
    std::memcpy(&out[done], &words, sizeof words);
  }
  return done;
}

struct DecodeRun {
  const char* codes;
  std::span<Word> out;

  template <unsigned kWidth, Mode kMode>
  [[gnu::always_inline]] void run(const Decoder decoder) const {
    const bool by_eights = kWidth == 5 && kMode == Mode::kAdd && has_wide_vectors();
    for (size_t i = by_eights ? add_to_five_byte_codes(codes, decoder.add, out) : 0; i < out.size();
         ++i) {
      out[i] = word_of<kMode>(decoder, load<kWidth>(codes, i));
    }
  }
};

struct DecodeAt {
  static constexpr size_t kScattered = 64;

  const char* codes;
  std::span<const Word> rows;
  Word* out;

  template <unsigned kWidth, Mode kMode>
  [[gnu::always_inline]] void run(const Decoder decoder) const {
    const Word* const at = rows.data();
    const size_t count = rows.size();
    // Rows that lie far apart each miss the cache, and more misses overlap if none is waited for.
    if (count > 1 && row_of(at[count - 1]) - row_of(at[0]) > count * kScattered) {
      for (size_t i = 0; i < count; ++i)
        __builtin_prefetch(codes + size_t{row_of(at[i])} * kWidth, 0, 2);
    }
#pragma GCC unroll 4
    for (size_t i = 0; i < count; ++i) {
      out[i] = word_of<kMode>(decoder, load<kWidth>(codes, row_of(at[i])));
    }
  }
};

template <unsigned kWidth, class Loop>
[[gnu::always_inline]] inline void dispatch_mode(const Decoder& decoder, const Loop loop) {
  switch (decoder.mode) {
    case Mode::kAdd: return loop.template run<kWidth, Mode::kAdd>(decoder);
    case Mode::kAddOrNull: return loop.template run<kWidth, Mode::kAddOrNull>(decoder);
    case Mode::kMixed: return loop.template run<kWidth, Mode::kMixed>(decoder);
    case Mode::kTable: return loop.template run<kWidth, Mode::kTable>(decoder);
  }
}

template <class Loop>
[[gnu::always_inline]] inline void dispatch(const Decoder& decoder, const Loop loop) {
  switch (decoder.width) {
    case 0: return dispatch_mode<0>(decoder, loop);
    case 1: return dispatch_mode<1>(decoder, loop);
    case 2: return dispatch_mode<2>(decoder, loop);
    case 4: return dispatch_mode<4>(decoder, loop);
    case 5: return dispatch_mode<5>(decoder, loop);
    default: return dispatch_mode<8>(decoder, loop);
  }
}

template <unsigned kWidth>
[[gnu::always_inline]] inline void encode_as(const Frame& frame, std::span<const Word> words,
                                             char* out) {
  const uint64_t inline_add = frame.first_inline_code() - frame.inline_base;
  const uint64_t heap_add = frame.null_count - static_cast<uint64_t>(heap_ref(frame.heap_base));
  for (size_t i = 0; i < words.size(); ++i) {
    const uint64_t sum = words[i] + (is_inline(words[i]) ? inline_add : heap_add);
    const auto code = static_cast<Code<kWidth>>(words[i] == kNull ? 0 : sum);
    std::memcpy(out + i * kWidth, &code, sizeof code);
  }
}

using Extremes = FrameFinder::Extremes;

TRAWL_VECTORIZE Extremes widen(const Extremes& known, std::span<const Word> words) noexcept {
  auto [least, most, least_inline, least_ref, most_ref] = known;
  for (const Word word : words) {
    const Word inline_mask = -Word{is_inline(word)};
    const Word if_inline = (word & inline_mask) | (INT64_MAX & ~inline_mask);
    const Word unless_inline = (word & ~inline_mask) | (kNull & inline_mask);
    const Word unless_null = word ^ -Word{word == kNull};
    least = word < least ? word : least;
    most = word > most ? word : most;
    least_inline = if_inline < least_inline ? if_inline : least_inline;
    least_ref = unless_null < least_ref ? unless_null : least_ref;
    most_ref = unless_inline > most_ref ? unless_inline : most_ref;
  }
  return {least, most, least_inline, least_ref, most_ref};
}

}  // namespace

uint32_t width_for(uint64_t count) {
  for (const uint32_t width : {0, 1, 2, 4, 5}) {
    if (count <= uint64_t{1} << (8 * width)) return width;
  }
  return 8;
}

void FrameFinder::add(std::span<const Word> words) noexcept { extremes_ = widen(extremes_, words); }

Frame FrameFinder::frame() const {
  const auto [least, most, least_inline, least_ref, most_ref] = extremes_;
  Frame frame = is_inline(most) ? frame_between(least_inline, most) : Frame{};
  if (most_ref != kNull) {
    frame.heap_base = place_of(least_ref);
    frame.heap_count = place_of(most_ref) - frame.heap_base + 1;
  }
  frame.null_count = least == kNull ? 1 : 0;
  frame.width = width_for(frame.code_count());
  return frame;
}

Frame frame_between(Word first, Word last) {
  const uint64_t count = static_cast<uint64_t>(last) - static_cast<uint64_t>(first) + 1;
  return {.inline_base = first, .inline_count = count, .width = width_for(count)};
}

TRAWL_VECTORIZE void encode(const Frame& frame, std::span<const Word> words, char* out) noexcept {
  switch (frame.width) {
    case 0: return;
    case 1: return encode_as<1>(frame, words, out);
    case 2: return encode_as<2>(frame, words, out);
    case 4: return encode_as<4>(frame, words, out);
    case 5: return encode_as<5>(frame, words, out);
    default: return encode_as<8>(frame, words, out);
  }
}

Decoder Decoder::of(const Frame& frame, Word heap) {
  Decoder decoder{.mode = frame.null_count > 0 ? Mode::kAddOrNull : Mode::kAdd,
                  .width = frame.width,
                  .add = frame.inline_base - frame.first_inline_code(),
                  .heap_add = static_cast<uint64_t>(heap) + frame.heap_base - frame.null_count,
                  .first_heap_code = frame.null_count,
                  .first_inline_code = frame.first_inline_code()};
  if (frame.inline_count == 0) {
    decoder.add = decoder.heap_add;
  } else if (frame.heap_count > 0) {
    decoder.mode = Mode::kMixed;
  }
  return decoder;
}

TRAWL_VECTORIZE void decode_run(const Decoder& decoder, const char* codes,
                                std::span<Word> out) noexcept {
  dispatch(decoder, DecodeRun{codes, out});
}

void decode_at(const Decoder& decoder, const char* codes, std::span<const Word> rows,
               Word* out) noexcept {
  dispatch(decoder, DecodeAt{codes, rows, out});
}

}  // namespace trawl::store
