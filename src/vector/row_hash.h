#pragma once

#include <span>

#include "value/view.h"
#include "vector/vector.h"

namespace trawl {

/// Whether a value that has an inline word has no other word. A string may be boxed as well.
inline bool inline_words_are_unique(TypeRef type) {
  return type->orders_as_words() && !type->is(TypeKind::kString) && !type->is(TypeKind::kJson);
}

/// Turns rows into columns. `row_at(i)` points to the first of row i's `width` words.
template <class RowAt>
std::span<Vector> columns_of_rows(size_t width, size_t rows, RowAt row_at, Arena& arena) {
  const std::span<Vector> columns(arena.allocate<Vector>(width), width);
  for (size_t column = 0; column < width; ++column) {
    Word* words = arena.allocate<Word>(rows);
    for (size_t row = 0; row < rows; ++row) words[row] = row_at(row)[column];
    columns[column] = Vector::flat(words);
  }
  return columns;
}

/// A hash of each row's values. Equal rows hash alike, whether their values are stored or boxed.
std::span<uint64_t> hash_rows(const View& view, std::span<const TypeRef> types,
                              std::span<const Vector> columns, size_t rows, Arena& arena);

}  // namespace trawl
