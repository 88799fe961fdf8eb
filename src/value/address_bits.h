#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string_view>

// What address.h reads with, for loops over many rows: an optional that a call returns goes through
// memory, which takes longer than reading the text.

namespace trawl {

/// Takes a number up to `most` off the front of `text`: three digits at most, or a zero alone.
[[gnu::always_inline]] inline std::optional<uint32_t> take_decimal(std::string_view& text,
                                                                   uint32_t most) {
  const auto digit = [text](size_t at) -> uint32_t {
    return at < text.size() ? text[at] - '0' : 10;
  };
  uint32_t number = digit(0);
  if (number > 9) return std::nullopt;
  size_t size = 1;
  if (number > 0 && digit(1) <= 9) {
    number = number * 10 + digit(size++);
    if (digit(2) <= 9) number = number * 10 + digit(size++);
  }
  if (number > most) return std::nullopt;
  text.remove_prefix(size);
  return number;
}

[[gnu::always_inline]] inline std::optional<uint32_t> parse_ipv4(std::string_view text) {
  uint32_t bits = 0;
#pragma GCC unroll 4
  for (int part = 0; part < 4; ++part) {
    if (part > 0) {
      if (!text.starts_with('.')) return std::nullopt;
      text.remove_prefix(1);
    }
    const auto number = take_decimal(text, 255);
    if (!number) return std::nullopt;
    bits = bits << 8 | *number;
  }
  if (!text.empty()) return std::nullopt;
  return bits;
}

/// By byte, its value as a hexadecimal digit, or -1.
inline constexpr auto kHexDigits = [] {
  std::array<int8_t, 256> digits{};
  digits.fill(-1);
  for (int8_t value = 0; value < 16; ++value) {
    digits["0123456789abcdef"[value]] = digits["0123456789ABCDEF"[value]] = value;
  }
  return digits;
}();

/// Twelve digits in groups. Negative if the text, which is of the right size, is anything else.
template <size_t kGroup>
[[gnu::always_inline]] inline int64_t mac_bits(std::string_view text, char separator) {
  int64_t bits = 0;
#pragma GCC unroll 12
  for (size_t digit = 0; digit < 12; ++digit) {
    const size_t at = digit + digit / kGroup;
    if (digit > 0 && digit % kGroup == 0 && text[at - 1] != separator) return -1;
    bits = bits << 4 | kHexDigits[static_cast<uint8_t>(text[at])];
  }
  return bits;
}

/// Negative if the text is no MAC address.
[[gnu::always_inline]] inline int64_t mac_bits(std::string_view text) {
  if (text.size() == 14) return mac_bits<4>(text, '.');
  const bool in_pairs = text.size() == 17 && (text[2] == ':' || text[2] == '-');
  return in_pairs ? mac_bits<2>(text, text[2]) : -1;
}

}  // namespace trawl
