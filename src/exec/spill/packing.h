#pragma once

#include <span>

#include "base/byte_buffer.h"
#include "value/type.h"
#include "vector/selection.h"
#include "vector/vector.h"

// Values as bytes, to be read back by the same run.
//
// A small boxed value travels with its row, so that reading the row touches nothing else. A large
// one is retained in a `lasting` arena, and only its word travels.

namespace trawl::exec {

void pack(TypeRef type, Word word, Arena& lasting, ByteBuffer& out);

/// Moves `at` past the value. The result may point into the bytes, which must live as long as
/// `arena` and be followed by its padding.
Word unpack(TypeRef type, const char*& at, Arena& arena);

/// Packed rows: a word for each cell, and then the parts of the boxed values.
class Page {
 public:
  Page(std::span<const TypeRef> types, Arena& lasting) : types_(types), lasting_(lasting) {}

  size_t rows() const { return rows_; }
  size_t bytes() const { return cells_.size() + parts_.size(); }

  void add(const Word* row);
  void add(std::span<const Vector> columns, Selection rows);

  /// All its bytes, for `unpack_page`. They stay until it is cleared, which must come next.
  std::span<char> seal();
  void clear();

 private:
  template <class Cell>
  void add_rows(size_t count, Cell cell);

  std::span<const TypeRef> types_;
  Arena& lasting_;
  size_t rows_ = 0;
  ByteBuffer cells_;
  ByteBuffer parts_;
};

/// The cells of a page, row after row. It works in place, so the rule of `unpack` applies.
std::span<const Word> unpack_page(std::span<const TypeRef> types, size_t rows, std::span<char> page,
                                  Arena& arena);

}  // namespace trawl::exec
