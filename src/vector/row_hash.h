#pragma once

#include <span>

#include "value/view.h"
#include "vector/vector.h"

namespace trawl {

/// Whether a value that has an inline word has no other word. A string may be boxed as well.
inline bool inline_words_are_unique(TypeRef type) {
  return type->orders_as_words() && !type->is(TypeKind::kString) && !type->is(TypeKind::kJson);
}

/// A hash of each row's values. Equal rows hash alike, whether their values are stored or boxed.
std::span<uint64_t> hash_rows(const View& view, std::span<const TypeRef> types,
                              std::span<const Vector> columns, size_t rows, Arena& arena);

}  // namespace trawl
