#pragma once

#include <string>
#include <vector>

#include "syntax/source.h"

namespace trawl::syntax {

/// A lexed file without its spacing, its comments and the values of its plain literals.
struct NormalForm {
  /// Its tokens with a space after each. A plain literal is `$` and a letter for its type.
  std::string shape;
  /// The tokens that are plain literals.
  std::vector<uint32_t> literals;
};

/// The name of a plain literal's type; empty for any other token.
std::string_view plain_literal_type(TokenKind kind);

NormalForm normal_form(const SourceFile& file);

/// Appends a lexed file's tokens, literals and all, with a space after each.
void append_tokens(const SourceFile& file, std::string& out);

}  // namespace trawl::syntax
