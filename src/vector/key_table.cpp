#include "vector/key_table.h"

#include <boost/unordered/unordered_flat_set.hpp>

#include "value/compare.h"
#include "value/retain.h"

namespace trawl {
namespace {

/// Stands for a value that equals no key. No arena is at address 8.
constexpr Word kNoSuchKey = kNull + 8;

/// A boxed string can equal an inline one. No other boxed scalar can.
bool is_text(TypeRef type) { return type->is(TypeKind::kString) || type->is(TypeKind::kJson); }

template <class Replace>
Vector replace_each(Vector values, size_t rows, Arena& scratch, Replace replace) {
  const std::span<const Word> words = values.distinct_part(rows);
  Word* out = scratch.allocate<Word>(words.size());
  for (size_t i = 0; i < words.size(); ++i) {
    if (i > 0 && words[i] == words[i - 1]) {
      out[i] = out[i - 1];
    } else {
      out[i] = words[i] == kNull ? kNull : replace(words[i]);
    }
  }
  return values.is_constant() ? Vector::constant(out) : Vector::flat(out);
}

}  // namespace

/// The first of each set of equal values in a column.
class KeyTable::Representatives {
 public:
  Representatives(TypeRef type, const View& view, Arena& arena)
      : type_(type),
        view_(view),
        arena_(arena),
        inline_is_unique_(type->orders_as_words() && !is_text(type)),
        entries_(0, Hash{}, Equal{type, &view}, arena.memory()) {}

  Word add(Word word) {
    if (inline_is_unique_ && is_inline(word)) return word;
    const auto [entry, added] = entries_.insert({hash_value(view_, type_, word), word});
    if (added) entry->word = retain(type_, word, arena_);
    return entry->word;
  }

  Word find(Word word) const {
    if (inline_is_unique_ && is_inline(word)) return word;
    const auto found = entries_.find({hash_value(view_, type_, word), word});
    return found == entries_.end() ? kNoSuchKey : found->word;
  }

 private:
  struct Entry {
    uint64_t hash;
    mutable Word word;
  };

  struct Hash {
    size_t operator()(const Entry& entry) const { return entry.hash; }
  };

  struct Equal {
    TypeRef type;
    const View* view;
    bool operator()(const Entry& a, const Entry& b) const {
      return a.hash == b.hash && equal_values(*view, type, a.word, b.word);
    }
  };

  TypeRef type_;
  const View& view_;
  Arena& arena_;
  bool inline_is_unique_;
  boost::unordered_flat_set<Entry, Hash, Equal, std::pmr::polymorphic_allocator<Entry>> entries_;
};

KeyTable::KeyTable(std::span<const TypeRef> types, const View& view, Arena& arena)
    : types_(types.begin(), types.end()),
      view_(view),
      arena_(arena),
      words_(types.size(), arena.memory()),
      representatives_(types.size()) {
  for (const TypeRef type : types)
    never_boxed_.push_back(type->is(TypeKind::kBool) || type->is_enum());
}

KeyTable::~KeyTable() = default;

void KeyTable::insert(std::span<const Vector> columns, size_t rows, uint32_t* ids, Arena& scratch) {
  auto* keys = scratch.allocate<Vector>(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) keys[i] = represent(i, columns[i], rows, scratch);
  words_.insert({keys, columns.size()}, rows, ids);
}

void KeyTable::find(std::span<const Vector> columns, size_t rows, uint32_t* ids,
                    Arena& scratch) const {
  auto* keys = scratch.allocate<Vector>(columns.size());
  for (size_t i = 0; i < columns.size(); ++i) {
    keys[i] = represent_known(i, columns[i], rows, scratch);
  }
  words_.find({keys, columns.size()}, rows, ids);
}

Vector KeyTable::represent(size_t column, Vector values, size_t rows, Arena& scratch) {
  const TypeRef type = types_[column];
  auto& known = representatives_[column];
  if (known == nullptr) {
    if (never_boxed_[column] || (type->orders_as_words() && none_boxed(values.distinct_part(rows))))
      return values;
    known = std::make_unique<Representatives>(type, view_, arena_);
    for (size_t id = 0; id < size(); ++id) {
      if (key(id)[column] != kNull) known->add(key(id)[column]);
    }
  }
  return replace_each(values, rows, scratch, [&](Word word) { return known->add(word); });
}

Vector KeyTable::represent_known(size_t column, Vector values, size_t rows, Arena& scratch) const {
  if (const auto& known = representatives_[column]) {
    return replace_each(values, rows, scratch, [&](Word word) { return known->find(word); });
  }
  // Every key is inline or null, so only a string that the dictionary has can match in a box.
  if (!is_text(types_[column]) || none_boxed(values.distinct_part(rows))) return values;
  return replace_each(values, rows, scratch, [&](Word word) {
    return is_inline(word) ? word : view_.find_text(bytes_of(word)).value_or(kNoSuchKey);
  });
}

}  // namespace trawl
