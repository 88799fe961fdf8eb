#include "syntax/literal_text.h"

#include <string>

#include "base/string_literal.h"

namespace trawl::syntax {
namespace {

using enum TokenKind;

std::string_view between_delimiters(TokenKind kind, std::string_view spelling) {
  const auto inside = [&](size_t opener, size_t closer) {
    return spelling.substr(opener, spelling.size() - opener - closer);
  };
  switch (kind) {
    case kString:
    case kPattern: return inside(1, 1);
    case kRegex: return inside(3, 1);
    case kTextBlock:
    case kBlockPattern: return inside(3, 3);
    case kCsv:
    case kJson: return inside(spelling.find_first_of("\r\n"), 3);
    default: return spelling;
  }
}

std::string with_plain_line_ends(std::string_view text) {
  std::string plain;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\r\n") plain += text[i];
  }
  return plain;
}

std::string_view keep(std::string_view text, Arena& arena) {
  char* kept = arena.allocate<char>(text.size());
  return {kept, text.copy(kept, text.size())};
}

}  // namespace

LiteralText literal_text(TokenKind kind, std::string_view spelling, Arena& arena) {
  std::string_view text = between_delimiters(kind, spelling);
  if (kind == kString) {
    if (text.find('\\') == std::string_view::npos) return {text};
    const StringLiteral literal = read_string_literal(spelling);
    return {keep(literal.value, arena), literal.problem};
  }
  if (text.find('\r') != std::string_view::npos) text = keep(with_plain_line_ends(text), arena);
  if (kind == kTextBlock && text.starts_with('\n')) text.remove_prefix(1);
  return {text};
}

}  // namespace trawl::syntax
