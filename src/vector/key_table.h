#pragma once

#include <memory>
#include <span>
#include <vector>

#include "value/view.h"
#include "vector/word_table.h"

namespace trawl {

/// Numbers keys of any types, from 0, in order of first appearance.
///
/// Inline words stand for themselves. Any other value is replaced by the first equal one seen in
/// its column, so that the table below only ever compares words.
class KeyTable {
 public:
  static constexpr uint32_t kMissing = WordTable::kMissing;

  /// Keys are retained in `arena`.
  KeyTable(std::span<const TypeRef> types, const View& view, Arena& arena);
  ~KeyTable();

  size_t size() const { return words_.size(); }
  size_t width() const { return words_.width(); }

  /// A word for each column: equal to what was inserted, but not always the same word.
  const Word* key(size_t id) const { return words_.key(id); }

  void insert(std::span<const Vector> columns, size_t rows, uint32_t* ids, Arena& scratch);

  /// Writes kMissing for a key that was never inserted. Safe on many threads at once.
  void find(std::span<const Vector> columns, size_t rows, uint32_t* ids, Arena& scratch) const;

 private:
  class Representatives;

  Vector represent(size_t column, Vector values, size_t rows, Arena& scratch);
  Vector represent_known(size_t column, Vector values, size_t rows, Arena& scratch) const;

  std::vector<TypeRef> types_;
  std::vector<bool> never_boxed_;
  const View& view_;
  Arena& arena_;
  WordTable words_;
  std::vector<std::unique_ptr<Representatives>> representatives_;  ///< Each null until needed.
};

}  // namespace trawl
