#include "base/string_literal.h"

#include <unicode/utf16.h>
#include <unicode/utf8.h>

#include <array>
#include <charconv>
#include <optional>

namespace trawl {
namespace {

constexpr size_t kUnitSize = 6;

/// The UTF-16 code unit of the `\uXXXX` that `text` starts with, if it does.
std::optional<uint32_t> code_unit(std::string_view text) {
  if (text.size() < kUnitSize || !text.starts_with("\\u")) return std::nullopt;
  uint32_t unit = 0;
  const char* end = text.data() + kUnitSize;
  if (std::from_chars(text.data() + 2, end, unit, 16).ptr != end) return std::nullopt;
  return unit;
}

void append_code_point(uint32_t code_point, std::string& out) {
  std::array<char, U8_MAX_LENGTH> bytes{};
  size_t size = 0;
  U8_APPEND_UNSAFE(bytes, size, code_point);
  out.append(bytes.data(), size);
}

/// Reads the escape that `rest` starts with, and gives its size.
size_t read_escape(std::string_view rest, StringLiteral& literal) {
  if (const auto unit = code_unit(rest)) {
    const auto next = code_unit(rest.substr(kUnitSize));
    if (U16_IS_LEAD(*unit) && next && U16_IS_TRAIL(*next)) {
      append_code_point(U16_GET_SUPPLEMENTARY(*unit, *next), literal.value);
      return 2 * kUnitSize;
    }
    if (!U16_IS_SURROGATE(*unit)) {
      append_code_point(*unit, literal.value);
    } else if (literal.problem.empty()) {
      literal.problem = "this escape is half of a surrogate pair";
      literal.problem_offset = literal.size;
    }
    return kUnitSize;
  }
  constexpr std::string_view kLetters = "\"\\/nrtbf";
  constexpr std::string_view kMeanings = "\"\\/\n\r\t\b\f";
  const size_t index = rest.size() > 1 ? kLetters.find(rest[1]) : kLetters.npos;
  literal.value += index == kLetters.npos ? '\\' : kMeanings[index];
  return index == kLetters.npos ? 1 : 2;
}

}  // namespace

StringLiteral read_string_literal(std::string_view text) {
  StringLiteral literal{.size = 1};
  while (literal.size < text.size() && text[literal.size] != '\n' && text[literal.size] != '\r') {
    const char c = text[literal.size];
    if (c == '\\') {
      literal.size += read_escape(text.substr(literal.size), literal);
      continue;
    }
    ++literal.size;
    if (c == '"') return literal;
    literal.value += c;
  }
  literal.problem = "this string has no closing quote";
  literal.problem_offset = 0;
  return literal;
}

}  // namespace trawl
