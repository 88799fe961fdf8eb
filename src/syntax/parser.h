#pragma once

#include "base/arena.h"
#include "syntax/diagnostic.h"
#include "syntax/tree.h"

namespace trawl::syntax {

/// The greatest Node::height: how far expressions may nest, and how long a chain may be.
inline constexpr size_t kDeepestSyntax = 1000;

inline constexpr size_t kMostParameters = 255;

/// Lexes and parses a file. After a mistake it goes on from the next element, qualifier or
/// declaration, to find more. Throws Refusal at a limit.
Tree parse(SourceFile& file, Arena& arena, Diagnostics& diagnostics);

}  // namespace trawl::syntax
