#pragma once

#include <optional>
#include <span>
#include <string_view>

#include <algorithm>
#include <vector>
#include "ingest/schema_name.h"
#include "value/address.h"
#include "value/type.h"

namespace trawl::ingest {

/// Makes a boxed record of the data model by field name. What is not set takes the model's default.
/// A name that the model does not have is a bug, and aborts.
class RecordBuilder {
 public:
  RecordBuilder(SchemaName type, Arena& arena);

  /// Null leaves the default.
  RecordBuilder& set(SchemaName field, Word value) {
    if (value != kNull) record_.parts[index_of(field)] = value;
    return *this;
  }
  RecordBuilder& set_text(SchemaName field, std::string_view text);
  RecordBuilder& set_list(SchemaName field, std::span<const Word> items);

  // Each of these leaves the default if its value is empty.

  RecordBuilder& set_known_text(SchemaName field, std::string_view text);
  RecordBuilder& set_number(SchemaName field, std::optional<int64_t> number);
  RecordBuilder& set_address(SchemaName field, const std::optional<IpAddress>& address);

  /// For an enum, or an alternative that carries nothing.
  RecordBuilder& set_constant(SchemaName field, SchemaName constant);

  /// For an alternative that carries a constant of an enum.
  RecordBuilder& set_alternative(SchemaName field, SchemaName alternative, SchemaName constant);

  /// A list of `make(item)` for each item. Nulls are left out.
  template <class Items, class Make>
  RecordBuilder& set_each(SchemaName field, const Items& items, const Make& make) {
    if (items.empty()) return *this;
    Word* const words = arena_.allocate<Word>(items.size());
    size_t count = 0;
    for (const auto& item : items) {
      if (const Word word = make(item); word != kNull) words[count++] = word;
    }
    return set(field, make_list(arena_, {words, count}));
  }

  template <class Texts>
  RecordBuilder& set_texts(SchemaName field, const Texts& texts) {
    return set_each(field, texts, [&](std::string_view text) { return make_bytes(arena_, text); });
  }

  /// Every field without a default must have been set.
  Word build();

 private:
  friend class RowMaker;
  struct Layout;

  static const Layout& layout_of(SchemaName type);
  size_t index_of(SchemaName field) const;

  const Layout& layout_;
  Arena& arena_;
  NewWords record_;
};

/// Makes many records of one type, which set the same fields.
class RowMaker {
 public:
  /// The type must have no derived fields.
  RowMaker(SchemaName type, std::initializer_list<SchemaName> fields, Arena& arena);

  /// Takes a value for each of the fields. Null leaves the default.
  Word operator()(std::initializer_list<Word> values) const {
    const NewWords record = allocate_record(arena_, defaults_.size());
    std::ranges::copy(defaults_, record.parts.begin());
    const size_t* index = indexes_.data();
    for (const Word value : values) {
      if (value != kNull) record.parts[*index] = value;
      ++index;
    }
    return record.word;
  }

 private:
  Arena& arena_;
  std::span<const Word> defaults_;
  std::vector<size_t> indexes_;
};

/// The word for a constant of an enum of the data model, or the index of an alternative.
Word constant_of(std::string_view type, std::string_view name);

}  // namespace trawl::ingest
