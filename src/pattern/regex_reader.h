#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "pattern/char_set.h"

namespace trawl::pattern {

/// Reads the parts of a regex that stand for characters: literals, escapes and classes. Whatever
/// is malformed throws a SyntaxError.
class RegexReader {
 public:
  explicit RegexReader(std::string_view body) : body_(body), rest_(body) {}

  size_t offset() const { return body_.size() - rest_.size(); }
  std::string_view rest() const { return rest_; }
  void rewind(size_t offset) { rest_ = body_.substr(offset); }

  /// Takes `text` if it comes next.
  bool take(std::string_view text);

  /// Takes all the letters, digits and underscores that come next.
  std::string_view take_word();

  /// Takes digits, if any come next. A number above kLargestRepeatCount is given as one more.
  std::optional<uint32_t> take_number();

  /// Takes one character as it is.
  char32_t take_character();

  /// Takes a literal character, an escape or a class in brackets.
  CharSet take_set(bool any_case);

 private:
  CharSet take_class(bool any_case);
  std::optional<CharSet> take_named_set();
  char32_t take_literal();
  char32_t take_hex(size_t digits, size_t escape);

  std::string_view body_;
  std::string_view rest_;
};

}  // namespace trawl::pattern
