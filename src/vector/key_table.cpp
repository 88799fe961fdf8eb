#include "vector/key_table.h"

#include <algorithm>

#include "value/compare.h"
#include "value/retain.h"
#include "vector/row_hash.h"

namespace trawl {
namespace {

/// Stands for a string that the dictionary lacks. No dictionary is at address 0.
constexpr Word kNoSuchText = 0;

/// A column of this type is compared by its words alone.
TypeRef bare_words() { return scalar_type(TypeKind::kInteger); }

}  // namespace

KeyTable::KeyTable(std::span<const TypeRef> types, const View& view, Arena& arena)
    : types_(types.begin(), types.end()),
      compared_as_(types_),
      view_(view),
      arena_(arena),
      words_(types.size(), arena.memory()),
      keys_(arena.memory()),
      last_keys_(arena.memory()),
      collisions_(arena.memory()) {
  for (TypeRef& type : compared_as_) {
    if (type->orders_as_words() && !inline_words_are_unique(type)) type = bare_words();
  }
}

void KeyTable::insert(std::span<const Vector> columns, size_t rows, uint32_t* ids, Arena& scratch) {
  if (note_boxed_columns(columns, rows)) rehash();
  if (hashed_) return insert_hashed(columns, rows, ids, scratch);
  words_.insert(columns, rows, ids);
}

/// Returns whether the keys so far have to be hashed anew.
bool KeyTable::note_boxed_columns(std::span<const Vector> columns, size_t rows) {
  bool changed = false;
  for (size_t i = 0; i < columns.size(); ++i) {
    const TypeRef type = types_[i];
    if (hashed_ && compared_as_[i] == type) continue;
    if (type->is(TypeKind::kBool) || type->is_enum()) continue;
    if (type->orders_as_words() && none_boxed(columns[i].distinct_part(rows))) continue;
    compared_as_[i] = type;
    changed = true;
  }
  return changed;
}

void KeyTable::rehash() {
  const size_t count = size();
  std::pmr::vector<Word> known(arena_.memory());
  if (count > 0) known.assign(key(0), key(0) + count * width());
  words_ = WordTable(1, arena_.memory());
  hashed_ = true;
  keys_.clear();
  last_keys_.clear();
  collisions_.clear();
  constexpr size_t kBatch = 1024;
  Arena scratch(arena_.memory());
  for (size_t first = 0; first < count; first += kBatch) {
    const size_t rows = std::min(kBatch, count - first);
    scratch.reset();
    const auto known_key = [&](size_t row) { return &known[(first + row) * width()]; };
    insert_hashed(columns_of_rows(width(), rows, known_key, scratch), rows,
                  scratch.allocate<uint32_t>(rows), scratch);
  }
}

Vector KeyTable::hashes(std::span<const Vector> columns, size_t rows, Arena& scratch) const {
  return Vector::flat(
      reinterpret_cast<const Word*>(hash_rows(view_, compared_as_, columns, rows, scratch).data()));
}

/// The number of the key that has this hash and equals the row's, or kMissing.
inline uint32_t KeyTable::confirm(uint32_t hash_id, std::span<const Vector> columns,
                                  size_t row) const {
  const auto equals_row = [&](const Word* key) {
    for (size_t i = 0; i < columns.size(); ++i) {
      const Word word = columns[i][row];
      if (word != key[i] && !equal_values(view_, compared_as_[i], word, key[i])) return false;
    }
    return true;
  };
  uint32_t id = last_keys_[hash_id];
  while (id != kMissing && !equals_row(&keys_[id * columns.size()])) id = collisions_[id];
  return id;
}

void KeyTable::insert_hashed(std::span<const Vector> columns, size_t rows, uint32_t* ids,
                             Arena& scratch) {
  const Vector row_hashes = hashes(columns, rows, scratch);
  words_.insert({&row_hashes, 1}, rows, ids);
  last_keys_.resize(words_.size(), kMissing);
  for (size_t row = 0; row < rows; ++row) {
    const uint32_t hash_id = std::exchange(ids[row], confirm(ids[row], columns, row));
    if (ids[row] != kMissing) continue;
    ids[row] = static_cast<uint32_t>(size());
    collisions_.push_back(std::exchange(last_keys_[hash_id], ids[row]));
    for (size_t i = 0; i < columns.size(); ++i) {
      keys_.push_back(retain(types_[i], columns[i][row], arena_));
    }
  }
}

void KeyTable::find(std::span<const Vector> columns, size_t rows, uint32_t* ids,
                    Arena& scratch) const {
  const std::span<Vector> sought(scratch.allocate<Vector>(columns.size()), columns.size());
  for (size_t i = 0; i < columns.size(); ++i) sought[i] = as_stored(i, columns[i], rows, scratch);
  if (!hashed_) return words_.find(sought, rows, ids);
  const Vector row_hashes = hashes(sought, rows, scratch);
  words_.find({&row_hashes, 1}, rows, ids);
  for (size_t row = 0; row < rows; ++row) {
    if (ids[row] != kMissing) ids[row] = confirm(ids[row], sought, row);
  }
}

/// Where every key is a stored string, a boxed one can match only through the dictionary.
Vector KeyTable::as_stored(size_t column, Vector values, size_t rows, Arena& scratch) const {
  const std::span<const Word> words = values.distinct_part(rows);
  if (compared_as_[column] == types_[column] || none_boxed(words)) return values;
  Word* out = scratch.allocate<Word>(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && words[i] == words[i - 1]) {
      out[i] = out[i - 1];
    } else {
      out[i] =
          is_boxed(words[i]) ? view_.find_text(bytes_of(words[i])).value_or(kNoSuchText) : words[i];
    }
  }
  return values.is_constant() ? Vector::constant(out) : Vector::flat(out);
}

}  // namespace trawl
