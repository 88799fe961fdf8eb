#pragma once

#include <span>
#include <vector>

#include "value/view.h"
#include "vector/word_table.h"

namespace trawl {

/// Numbers keys of any types, from 0, in order of first appearance.
///
/// While every value is an inline word that stands for itself, this is just a WordTable. From the
/// first that is not, that table numbers the keys' hashes instead, and each hit is confirmed.
class KeyTable {
 public:
  static constexpr uint32_t kMissing = WordTable::kMissing;

  /// Keys are retained in `arena`.
  KeyTable(std::span<const TypeRef> types, const View& view, Arena& arena);

  size_t size() const { return hashed_ ? collisions_.size() : words_.size(); }
  size_t width() const { return types_.size(); }

  /// A word for each column: equal to what was inserted, but not always the same word.
  const Word* key(size_t id) const { return hashed_ ? &keys_[id * width()] : words_.key(id); }

  /// Makes room for so many keys in all.
  void reserve(size_t keys) { words_.reserve(keys); }

  void insert(std::span<const Vector> columns, size_t rows, uint32_t* ids, Arena& scratch);

  /// Writes kMissing for a key that was never inserted. Safe on many threads at once.
  void find(std::span<const Vector> columns, size_t rows, uint32_t* ids, Arena& scratch) const;

 private:
  bool note_boxed_columns(std::span<const Vector> columns, size_t rows);
  void rehash();
  void insert_hashed(std::span<const Vector> columns, size_t rows, uint32_t* ids, Arena& scratch);
  Vector hashes(std::span<const Vector> columns, size_t rows, Arena& scratch) const;
  Vector as_stored(size_t column, Vector values, size_t rows, Arena& scratch) const;
  uint32_t confirm(uint32_t hash_id, std::span<const Vector> columns, size_t row) const;

  std::vector<TypeRef> types_;
  /// How each column is compared: as its type, or as Integers while its words are enough.
  std::vector<TypeRef> compared_as_;
  const View& view_;
  Arena& arena_;
  WordTable words_;

  bool hashed_ = false;
  std::pmr::vector<Word> keys_;
  std::pmr::vector<uint32_t> last_keys_;   ///< For each hash, the last key that has it,
  std::pmr::vector<uint32_t> collisions_;  ///< and for each key, the one before with its hash.
};

}  // namespace trawl
