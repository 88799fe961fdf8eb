#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

// A character is a byte and the continuation bytes after it, so all of this is safe on any bytes.

namespace trawl {

constexpr bool is_continuation(char byte) { return (byte & 0xc0) == 0x80; }

constexpr size_t count_characters(std::string_view text) {
  size_t count = 0;
  for (const char byte : text) count += is_continuation(byte) ? 0 : 1;
  return count;
}

/// Where the character at `offset` ends; one further on if `offset` is the end of `text`.
constexpr size_t next_character(std::string_view text, size_t offset) {
  do {
    ++offset;
  } while (offset < text.size() && is_continuation(text[offset]));
  return offset;
}

/// The offset that is `count` characters after `offset`, or the end if that comes first.
constexpr size_t skip_characters(std::string_view text, size_t offset, size_t count) {
  for (; count > 0 && offset < text.size(); --count) offset = next_character(text, offset);
  return offset;
}

/// Decodes the character at `offset` and moves past it. Nothing if the bytes there are not UTF-8.
std::optional<char32_t> read_character(std::string_view text, size_t& offset);

}  // namespace trawl
