#include "syntax/token_cursor.h"

#include <fmt/core.h>

#include <algorithm>

#include "syntax/nearest_name.h"

namespace trawl::syntax {
namespace {

using enum TokenKind;

std::string describe(TokenKind kind, std::string_view spelling) {
  if (kind == kEnd) return "the end of the file";
  if (kind == kString) return "a string";
  if (kind > kString && is_literal(kind)) return "a literal";
  return fmt::format("`{:.40}`", spelling);
}

/// For what users bring from other languages.
std::string advice_on(std::string_view spelling) {
  if (spelling == "=") return "to compare, write `==`";
  if (spelling == "and" || spelling == "AND") return "write `&&`";
  if (spelling == "or" || spelling == "OR") return "write `||`";
  if (spelling == "not") return "to negate, write `!`";
  return {};
}

}  // namespace

bool TokenCursor::at_arm(size_t ahead) const {
  if (kind(ahead) != kIdentifier && kind(ahead) != kOtherwise) return false;
  ++ahead;
  if (kind(ahead) == kDot && is_word(kind(ahead + 1))) ahead += 2;
  if (kind(ahead) == kOpenParen && kind(ahead + 2) == kCloseParen) ahead += 3;
  return kind(ahead) == kArrow;
}

bool TokenCursor::at_line_start() const {
  const uint32_t gap = file_.tokens[at_ - 1].end;
  return std::string_view(file_.text).substr(gap, token(0).begin - gap).find('\n') !=
         std::string_view::npos;
}

void TokenCursor::advance() {
  if (is_opener(kind())) ++open_brackets_;
  if (is_closer(kind())) --open_brackets_;
  if (!at(kEnd)) ++at_;
}

bool TokenCursor::take(TokenKind wanted) {
  if (!at(wanted)) return false;
  advance();
  return true;
}

bool TokenCursor::take_word(std::string_view word) { return at_word(word) && take(kIdentifier); }

void TokenCursor::expect(TokenKind wanted, std::string_view what) {
  if (!take(wanted)) fail_expected(what);
}

void TokenCursor::expect_word(std::string_view word) {
  if (!take_word(word)) fail_expected(fmt::format("`{}`", word), {word});
}

void TokenCursor::expect_closing_angle() {
  if (!at(kGreaterEqual)) return expect(kGreater, "`>`");
  Token& joined = file_.tokens[at_];
  Token& next = file_.tokens[at_ + 1];
  if (next.kind == kAssign && next.begin == joined.end) {
    joined = {kGreater, joined.begin, joined.begin + 1};
    next = {kEqual, joined.end, next.end};
    advance();
  } else {
    joined = {kAssign, joined.begin + 1, joined.end};
  }
}

Span TokenCursor::span_of(Place place) const {
  return {file_.id, file_.tokens[place.first_token].begin, file_.tokens[place.last_token].end};
}

void TokenCursor::report(Code code, Place place, std::string message, std::string advice) {
  diagnostics_.report({code, span_of(place), std::move(message), std::move(advice)});
}

void TokenCursor::refuse(Code code, Place place, std::string message, std::string advice) {
  diagnostics_.refuse({code, span_of(place), std::move(message), std::move(advice)});
}

void TokenCursor::report_expected(std::string_view what,
                                  std::initializer_list<std::string_view> words) {
  if (at(kInvalid)) return;
  NearestName nearest(spelling());
  for (const std::string_view word : words) nearest.consider(word);
  diagnostics_.report({Code::kUnexpectedToken, span_of(here()),
                       fmt::format("expected {}, found {}", what, describe(kind(), spelling())),
                       advice_on(spelling()), at(kIdentifier) ? nearest.best() : ""});
}

void TokenCursor::fail_expected(std::string_view what,
                                std::initializer_list<std::string_view> words) {
  report_expected(what, words);
  throw Derailed{};
}

bool TokenCursor::at_declaration_end() const { return at(kEnd) || (at(kSemicolon) && !at_arm(1)); }

bool TokenCursor::skip_to(std::initializer_list<TokenKind> stops, int brackets) {
  for (; !at_declaration_end(); advance()) {
    if (open_brackets_ > brackets) continue;
    if (std::ranges::find(stops, kind()) != stops.end()) return true;
    if (is_closer(kind())) return false;
  }
  return false;
}

void TokenCursor::skip_declaration() {
  while (!at_declaration_end()) advance();
  advance();
}

}  // namespace trawl::syntax
