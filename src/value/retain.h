#pragma once

#include "value/view.h"

namespace trawl {

/// A copy in `arena` of every part of a boxed value that `retain` would not keep.
Word copy_value(TypeRef type, Word boxed, Arena& arena);

/// The same value, made to live as long as `arena`. What lies in an arena no deeper than it
/// already does, and is shared.
inline Word retain(TypeRef type, Word word, Arena& arena) {
  if (!is_boxed(word)) return word;
  if (depth_of(word) <= arena.depth() && depth_of(word) != kDeepestArena) return word;
  return copy_value(type, word, arena);
}

/// The same value as a `to`, which is a supertype of `from` or differs from it in field order.
Word convert(const View& view, TypeRef from, TypeRef to, Word word, Arena& arena);

}  // namespace trawl
