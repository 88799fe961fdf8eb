#pragma once

#include <string_view>

#include "syntax/diagnostic.h"

namespace trawl::syntax {

inline constexpr size_t kLargestSource = size_t{64} << 20;

/// Fills in the file's tokens and comments. Throws Refusal for a file past kLargestSource.
void lex(SourceFile& file, Diagnostics& diagnostics);

}  // namespace trawl::syntax
