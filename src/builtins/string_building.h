#pragma once

#include <array>

#include "builtins/lift.h"

// Making Strings quickly, and keeping their kPlainText flag wherever it is certain to hold.

namespace trawl::builtins {

/// Short strings are moved a block at a time, which runs over into the arena's padding.
using Block = std::array<char, 32>;
static_assert(sizeof(Block) <= Arena::kPadding);

/// Writes `text`, which lies in a String, to `to`, which lies in an arena's newest allocation, and
/// gives its end. Each byte passes through `change`. Whatever follows the end is overwritten.
template <class Change>
char* copy_changed(char* to, std::string_view text, Change change) {
  size_t done = 0;
  do {
    Block block;
    std::memcpy(block.data(), text.data() + done, sizeof block);
    for (char& byte : block) byte = change(byte);
    std::memcpy(to + done, block.data(), sizeof block);
    done += sizeof block;
  } while (done < text.size());
  return to + text.size();
}

inline char* copy_text(char* to, std::string_view text) {
  return copy_changed(to, text, [](char byte) { return byte; });
}

/// Whether plain text may hold this character, though not start with it.
constexpr bool is_barred_first(char c) {
  return c == '=' || c == '+' || c == '-' || c == '@' || c == ' ';
}

/// Whether `text` is plain, given that it would be after a letter.
constexpr bool starts_plainly(std::string_view text) {
  return text.empty() || !is_barred_first(text[0]);
}

/// Whether `text` is known to be plain after a letter, as a separator such as " - " is.
inline bool continues_plainly(const Text& text) {
  constexpr size_t kLongestChecked = 16;
  if (text.plain()) return true;
  if (text.size() > kLongestChecked) return false;
  std::string_view rest = text;
  while (!starts_plainly(rest)) rest.remove_prefix(1);
  return rest.empty() || is_plain_text(rest);
}

/// Flags a String that was just made, all of whose pieces continue plainly, if it is plain. It
/// is then also cut to `size`.
inline Value settle_plain(const NewBytes& made, size_t size, bool pieces_plain) {
  if (pieces_plain && starts_plainly({made.data, size})) {
    const uint32_t header = static_cast<uint32_t>(size) | kPlainText;
    std::memcpy(made.data - sizeof header, &header, sizeof header);
  }
  return {made.word};
}

/// `part`, which lies within `whole`, as a String.
inline Value part_of(Arena& arena, const Text& whole, std::string_view part) {
  if (part.size() == whole.size()) return {whole.word};
  const NewBytes made = allocate_bytes(arena, part.size(), whole.plain() && starts_plainly(part));
  copy_text(made.data, part);
  return {made.word};
}

/// A String of pieces of other Strings. `each_piece(emit)` calls `emit` with each in turn, and is
/// called twice, so that the size is known, and can be refused, before any memory is taken.
template <class EachPiece>
Value build_string(Arena& arena, bool pieces_plain, EachPiece each_piece) {
  size_t size = 0;
  each_piece([&](std::string_view piece) { size += piece.size(); });
  const NewBytes made = allocate_bytes(arena, size);
  char* end = made.data;
  each_piece([&](std::string_view piece) { end = copy_text(end, piece); });
  return settle_plain(made, size, pieces_plain);
}

/// The builtin `replace`.
Value replace_text(const Call& call, const Text& text, const Text& old, const Text& replacement);

}  // namespace trawl::builtins
