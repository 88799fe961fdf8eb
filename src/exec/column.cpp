#include "exec/column.h"

#include <algorithm>

namespace trawl::exec {

std::span<const Word> Column::words(size_t rows, Arena& arena) const {
  if (is_flat()) return {words_, rows};
  const std::span<Word> out(arena.allocate_aligned<Word>(rows), rows);
  if (is_constant()) {
    std::ranges::fill(out, first_);
  } else {
    count_from(first_, out);
  }
  return out;
}

Vector Column::vector(size_t rows, Arena& arena) const {
  if (is_constant()) return Vector::constant(arena.make<Word>(first_));
  return Vector::flat(words(rows, arena).data());
}

Column Column::take(Selection rows, Arena& arena) const {
  if (is_constant() || rows.size() == 1) return constant((*this)[rows[0]]);
  if (rows.back() - rows.front() + 1 == rows.size()) {
    return is_flat() ? Column(words_ + rows[0], first_, 0) : consecutive(first_ + rows[0]);
  }
  Word* out = arena.allocate_aligned<Word>(rows.size());
  if (is_flat()) {
    gather(words_, rows, out);
  } else {
    offset_rows(first_, rows, out);
  }
  return is_flat() ? Column(out, first_, 0) : flat(out);
}

Column Column::spread(const Runs& runs, Arena& arena) const {
  if (is_constant() || runs.ends == nullptr) return *this;
  const std::span<const Word> values = words(runs.size(), arena);
  if (std::ranges::adjacent_find(values, std::not_equal_to()) == values.end()) {
    return constant(values[0]);
  }
  Word* out = arena.allocate_aligned<Word>(runs.end(runs.size() - 1) + kRunOverhang);
  trawl::spread(values.data(), runs, out);
  return flat(out);
}

void Column::scatter(Selection rows, Word* out) const {
  if (is_flat()) {
    for (size_t i = 0; i < rows.size(); ++i) out[rows[i]] = words_[i];
  } else {
    for (size_t i = 0; i < rows.size(); ++i) out[rows[i]] = first_ + step_ * static_cast<Word>(i);
  }
}

}  // namespace trawl::exec
