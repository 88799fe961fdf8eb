#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "syntax/diagnostic.h"

namespace trawl::syntax {

/// Unwinds the parser to a place where it can go on. The mistake has been reported.
struct Derailed {};

/// The parser's position among the tokens of a file. It only moves forward, so parsing and
/// recovery take linear time.
class TokenCursor {
 public:
  TokenCursor(SourceFile& file, Diagnostics& diagnostics)
      : file_(file), diagnostics_(diagnostics) {}

  uint32_t index() const { return at_; }
  TokenKind kind(size_t ahead = 0) const { return token(ahead).kind; }
  std::string_view spelling(size_t ahead = 0) const { return file_.spelling(token(ahead)); }
  bool at(TokenKind wanted) const { return kind() == wanted; }
  bool at_word(std::string_view word) const {
    return at(TokenKind::kIdentifier) && spelling() == word;
  }

  /// Whether the tokens from `ahead` on are the head of a `when` arm, up to its `->`.
  bool at_arm(size_t ahead) const;

  /// Whether a line ends between the previous token and this one.
  bool at_line_start() const;

  Place here() const { return {file_.id, at_, at_}; }

  /// From `first` to the token last taken.
  Place since(uint32_t first) const { return {file_.id, first, at_ - 1}; }

  void advance();
  bool take(TokenKind wanted);
  bool take_word(std::string_view word);

  /// Each takes a token, or fails. `what` describes it to the user.
  void expect(TokenKind wanted, std::string_view what);
  void expect_word(std::string_view word);

  /// Takes the `>` that closes a type, even if the lexer joined it to an `=`.
  void expect_closing_angle();

  Span span_of(Place place) const;
  void report(Code code, Place place, std::string message, std::string advice = {});
  [[noreturn]] void refuse(Code code, Place place, std::string message, std::string advice = {});

  /// Reports that `what` should have come next, perhaps mistyped from one of `words`.
  void report_expected(std::string_view what, std::initializer_list<std::string_view> words = {});

  /// The same, then throws Derailed.
  [[noreturn]] void fail_expected(std::string_view what,
                                  std::initializer_list<std::string_view> words = {});

  /// How many brackets are open.
  int open_brackets() const { return open_brackets_; }

  /// Skips to one of `stops` with just `brackets` open. False if that level or the declaration ends
  /// first.
  bool skip_to(std::initializer_list<TokenKind> stops, int brackets);

  /// Skips past the `;` that ends the declaration.
  void skip_declaration();

 private:
  const Token& token(size_t ahead) const {
    return at_ + ahead < file_.tokens.size() ? file_.tokens[at_ + ahead] : file_.tokens.back();
  }

  bool at_declaration_end() const;

  SourceFile& file_;
  Diagnostics& diagnostics_;
  uint32_t at_ = 0;
  int open_brackets_ = 0;
};

}  // namespace trawl::syntax
