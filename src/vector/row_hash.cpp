#include "vector/row_hash.h"

#include <algorithm>

#include "base/hash.h"
#include "value/compare.h"

namespace trawl {

std::span<uint64_t> hash_rows(const View& view, std::span<const TypeRef> types,
                              std::span<const Vector> columns, size_t rows, Arena& arena) {
  const std::span<uint64_t> hashes(arena.allocate<uint64_t>(rows), rows);
  std::ranges::fill(hashes, 0);
  for (size_t i = 0; i < columns.size(); ++i) {
    const TypeRef type = types[i];
    const Vector words = columns[i];
    const bool inline_is_unique = inline_words_are_unique(type);
    uint64_t hash = 0;
    for (size_t row = 0; row < rows; ++row) {
      const Word word = words[row];
      if (word == kNull || (inline_is_unique && is_inline(word))) {
        hash = word;
      } else if (row == 0 || word != words[row - 1]) {
        hash = hash_value(view, type, word);
      }
      hashes[row] = hash_combine(hash_combine(hashes[row], hash), i);
    }
  }
  return hashes;
}

}  // namespace trawl
