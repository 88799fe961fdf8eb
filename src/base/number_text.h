#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string_view>

namespace trawl {

/// Decimal digits with an optional `-`, within 64 bits.
inline std::optional<int64_t> parse_integer(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

/// Decimal digits with an optional `-` and an optional fraction, that make a finite number.
inline std::optional<double> parse_decimal(std::string_view text) {
  const auto is_digit = [](char c) { return c >= '0' && c <= '9'; };
  const std::string_view digits = text.substr(text.starts_with('-') ? 1 : 0);
  if (digits.empty() || !is_digit(digits.front()) || !is_digit(digits.back())) return std::nullopt;
  double number = 0;
  const auto [end, error] =
      std::from_chars(text.begin(), text.end(), number, std::chars_format::fixed);
  if (error != std::errc() || end != text.end()) return std::nullopt;
  return number;
}

}  // namespace trawl
