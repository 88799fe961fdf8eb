#pragma once

#include <string_view>

#include "base/arena.h"
#include "syntax/token.h"

namespace trawl::syntax {

struct LiteralText {
  std::string_view text;     ///< A part of the spelling, or else in the arena.
  std::string_view problem;  ///< What is wrong with a string's escapes; empty if nothing is.
};

/// What a literal token says: without its delimiters and escapes, and with plain line ends.
LiteralText literal_text(TokenKind kind, std::string_view spelling, Arena& arena);

}  // namespace trawl::syntax
