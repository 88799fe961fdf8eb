#pragma once

#include <string>
#include <vector>

#include "pattern/literals.h"
#include "pattern/token_kind.h"

namespace trawl::pattern {

/// How deep parentheses, `!` and the sides of a choice may nest in a pattern.
inline constexpr int kDeepestPattern = 500;

/// A part of a line pattern. The whole is a kSequence of kWord and kBraces.
struct Term {
  enum Form {
    kWord,      ///< text: one token.
    kToken,     ///< kind.
    kEmpty,     ///<
    kEof,       ///<
    kSequence,  ///< parts.
    kBraces,    ///< parts, in sequence; text: as written.
    kChoice,    ///< Two parts.
    kStar,      ///< One part.
    kPlus,      ///< One part.
    kNot,       ///< One part.
    kNamed,     ///< One part; text: the name.
  };

  /// The value that it gives to the term around it.
  enum Yield {
    kNothing,
    kOwn,     ///< A token's value, a repetition's List, or what its one yielding part gives.
    kTokens,  ///< The tokens that it took, joined by spaces.
    kRecord,  ///< The `fields` fields that it adds.
  };

  Form form = kEmpty;
  size_t offset = 0;  ///< In the literal.
  std::string text;
  const TokenKind* kind = nullptr;
  std::vector<Term> parts;

  // Set by line_types.h.
  Yield yield = kNothing;
  size_t fields = 0;
  bool adds_sides = false;  ///< A choice that adds the fields `left` and `right`.
};

/// `line` starts at `offset` in its literal. Throws a SyntaxError.
Term parse_line(std::string_view line, size_t offset);

/// Adds a kWord to `terms` for each token of `text`.
void add_words(std::string_view text, size_t offset, std::vector<Term>& terms);

}  // namespace trawl::pattern
