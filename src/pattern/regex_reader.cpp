#include "pattern/regex_reader.h"

#include <fmt/core.h>
#include <unicode/utf16.h>

#include <algorithm>
#include <cctype>
#include <charconv>

#include "base/utf8.h"
#include "pattern/regex_syntax.h"

namespace trawl::pattern {
namespace {

struct NamedSet {
  std::string_view name;
  std::string_view ranges;  ///< The two ends of each.
};

constexpr NamedSet kNamedSets[] = {
    {"\\d", "09"},           {"\\w", "09AZaz__"},     {"\\s", "\t\r  "},
    {"\\h", "\t\t  "},       {"[:digit:]", "09"},     {"[:alpha:]", "AZaz"},
    {"[:alnum:]", "09AZaz"}, {"[:upper:]", "AZ"},     {"[:lower:]", "az"},
    {"[:space:]", "\t\r  "}, {"[:blank:]", "\t\t  "}, {"[:xdigit:]", "09AFaf"},
    {"[:print:]", " ~"},     {"[:graph:]", "!~"},     {"[:punct:]", "!/:@[`{~"},
};

CharSet set_of(std::string_view ends) {
  std::vector<CharSet::Range> ranges;
  for (size_t i = 0; i < ends.size(); i += 2) {
    ranges.push_back({static_cast<char32_t>(ends[i]), static_cast<char32_t>(ends[i + 1])});
  }
  return CharSet(std::move(ranges));
}

bool is_alphanumeric(char32_t c) { return c < 128 && std::isalnum(static_cast<int>(c)) != 0; }

}  // namespace

bool RegexReader::take(std::string_view text) {
  if (!rest_.starts_with(text)) return false;
  rest_.remove_prefix(text.size());
  return true;
}

std::string_view RegexReader::take_word() {
  const size_t start = offset();
  while (!rest_.empty() && (rest_[0] == '_' || is_alphanumeric(rest_[0]))) rest_.remove_prefix(1);
  return body_.substr(start, offset() - start);
}

std::optional<uint32_t> RegexReader::take_number() {
  std::optional<uint32_t> number;
  for (; !rest_.empty() && rest_[0] >= '0' && rest_[0] <= '9'; rest_.remove_prefix(1)) {
    number = std::min(number.value_or(0) * 10 + (rest_[0] - '0'), kLargestRepeatCount + 1);
  }
  return number;
}

char32_t RegexReader::take_character() {
  size_t size = 0;
  const char32_t c = read_character(rest_, size).value_or(U'\ufffd');
  rest_.remove_prefix(size);
  return c;
}

CharSet RegexReader::take_set(bool any_case) {
  if (rest_.starts_with('[')) return take_class(any_case);
  if (auto named = take_named_set()) return std::move(*named);
  const char32_t c = take_literal();
  const CharSet set{{c, c}};
  return any_case ? set.in_both_cases() : set;
}

CharSet RegexReader::take_class(bool any_case) {
  const size_t open = offset();
  take("[");
  const bool negated = take("^");
  std::vector<CharSet::Range> ranges;
  while (ranges.empty() || !take("]")) {
    if (rest_.empty()) throw SyntaxError{"this `[` has no `]`", open};
    if (const auto named = take_named_set()) {
      ranges.insert(ranges.end(), named->ranges().begin(), named->ranges().end());
      continue;
    }
    const size_t start = offset();
    const char32_t first = take_literal();
    const bool is_range = rest_.size() > 1 && rest_[1] != ']' && take("-");
    if (is_range && take_named_set()) throw SyntaxError{"a range must end at one character", start};
    ranges.push_back({first, is_range ? take_literal() : first});
    if (ranges.back().last < first) throw SyntaxError{"this range runs backwards", start};
  }
  const CharSet listed(std::move(ranges));
  const CharSet set = any_case ? listed.in_both_cases() : listed;
  return negated ? set.complement() : set;
}

std::optional<CharSet> RegexReader::take_named_set() {
  if (!rest_.starts_with('\\') && !rest_.starts_with("[:")) return std::nullopt;
  for (const auto& [name, ranges] : kNamedSets) {
    if (take(name)) return set_of(ranges);
    if (name.size() == 2 && take(std::string{'\\', static_cast<char>(std::toupper(name[1]))})) {
      return set_of(ranges).complement();
    }
  }
  return std::nullopt;
}

char32_t RegexReader::take_literal() {
  const size_t escape = offset();
  if (!take("\\")) return take_character();
  if (rest_.empty()) throw SyntaxError{"a regex cannot end in a backslash", escape};
  const char32_t c = take_character();
  if (!is_alphanumeric(c)) return c;
  if (c == 'u') return take_hex(4, escape);
  if (c == 'x' && !take("{")) return take_hex(2, escape);
  if (c == 'x') {
    const char32_t braced = take_hex(rest_.find('}'), escape);
    take("}");
    return braced;
  }
  // Outside a class `\b` is a boundary, and never gets here.
  constexpr std::string_view kLetters = "tnrfvaeb";
  constexpr std::string_view kMeanings = "\t\n\r\f\v\a\x1b\b";
  const size_t index = kLetters.find(static_cast<char>(c));
  if (index != kLetters.npos) return kMeanings[index];
  throw SyntaxError{fmt::format("the escape `\\{}` is not supported", static_cast<char>(c)),
                    escape};
}

char32_t RegexReader::take_hex(size_t digits, size_t escape) {
  const std::string_view text = rest_.substr(0, digits);
  uint32_t c = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), c, 16);
  if (text.size() != digits || error != std::errc() || end != text.end() || c > kLastCharacter ||
      U16_IS_SURROGATE(c)) {
    throw SyntaxError{"this escape does not give a character in hex digits", escape};
  }
  rest_.remove_prefix(digits);
  return c;
}

}  // namespace trawl::pattern
