#include "ingest/record_builder.h"

#include <algorithm>
#include <cstring>

#include <atomic>
#include <bit>
#include <deque>
#include <mutex>
#include "base/error.h"
#include "base/hash.h"
#include "value/catalog.h"
#include "value/defaults.h"
#include "value/derived_fields.h"

namespace trawl::ingest {
namespace {

/// Positions by the keys of names. One that is asked for must be there.
class NameTable {
 public:
  explicit NameTable(size_t most = 0) : slots_(std::bit_ceil(2 * most + 1)) {}

  void add(uint64_t key, size_t position) {
    Slot& slot = slots_[slot_of(key)];
    expect(slot.key == 0, "the names of the data model to have different keys");
    slot = {key, position};
  }

  size_t operator[](uint64_t key) const {
    const Slot& slot = slots_[slot_of(key)];
    expect(slot.key != 0, "a name of the data model");
    return slot.position;
  }

 private:
  struct Slot {
    uint64_t key = 0;
    size_t position = 0;
  };

  size_t slot_of(uint64_t key) const {
    for (size_t i = key;; ++i) {
      i &= slots_.size() - 1;
      if (slots_[i].key == key || slots_[i].key == 0) return i;
    }
  }

  std::vector<Slot> slots_;
};

/// Of the constants or alternatives of a type; empty if it has none.
NameTable constants_of(TypeRef type) {
  if (!type->is(TypeKind::kOneOf)) return NameTable();
  NameTable table(type->fields.size());
  for (size_t i = 0; i < type->fields.size(); ++i)
    table.add(SchemaName(type->fields[i].name.c_str()).key(), i);
  return table;
}

}  // namespace

struct RecordBuilder::Layout {
  explicit Layout(TypeRef record);

  TypeRef type;
  NameTable fields;
  std::vector<NameTable> constants;  ///< By field.
  std::vector<Word> defaults;
  std::vector<size_t> required;
  Derive derive;
};

RecordBuilder::Layout::Layout(TypeRef record)
    : type(record), fields(stored_field_count(record)), derive(deriver_of(record)) {
  for (size_t i = 0; i < stored_field_count(record); ++i) {
    const Field& field = stored_field(record, i);
    const std::optional<Word> usual = is_derived(record, field) ? kNull : default_value(field);
    fields.add(SchemaName(field.name.c_str()).key(), i);
    constants.push_back(constants_of(field.type));
    defaults.push_back(usual.value_or(kNull));
    if (!usual) required.push_back(i);
  }
}

const RecordBuilder::Layout& RecordBuilder::layout_of(SchemaName type) {
  struct Entry {
    TypeRef record;
    std::atomic<const Layout*> layout;  ///< Null until it is needed.
  };
  struct Layouts {
    NameTable positions;
    std::vector<Entry> entries;
    std::mutex mutex;  ///< For `made`.
    std::deque<Layout> made;
  };
  static Layouts& layouts = *[] {
    const std::span<const TypeRef> types = data_model().named_types();
    auto* all = new Layouts{NameTable(types.size()), std::vector<Entry>(types.size())};
    for (size_t i = 0; i < types.size(); ++i) {
      all->positions.add(SchemaName(types[i]->name.c_str()).key(), i);
      all->entries[i].record = types[i];
    }
    return all;
  }();
  Entry& entry = layouts.entries[layouts.positions[type.key()]];
  if (const Layout* known = entry.layout) return *known;
  const std::scoped_lock lock(layouts.mutex);
  if (entry.layout == nullptr) entry.layout = &layouts.made.emplace_back(entry.record);
  return *entry.layout;
}

RecordBuilder::RecordBuilder(SchemaName type, Arena& arena)
    : layout_(layout_of(type)),
      arena_(arena),
      record_(allocate_record(arena, layout_.defaults.size())) {
  std::ranges::copy(layout_.defaults, record_.parts.begin());
}

size_t RecordBuilder::index_of(SchemaName field) const { return layout_.fields[field.key()]; }

RecordBuilder& RecordBuilder::set_text(SchemaName field, std::string_view text) {
  return set(field, make_bytes(arena_, text));
}

RecordBuilder& RecordBuilder::set_list(SchemaName field, std::span<const Word> items) {
  return set_each(field, items, [](Word item) { return item; });
}

RecordBuilder& RecordBuilder::set_known_text(SchemaName field, std::string_view text) {
  return text.empty() ? *this : set_text(field, text);
}

RecordBuilder& RecordBuilder::set_number(SchemaName field, std::optional<int64_t> number) {
  return number ? set(field, make_integer(arena_, *number)) : *this;
}

RecordBuilder& RecordBuilder::set_address(SchemaName field,
                                          const std::optional<IpAddress>& address) {
  return address ? set(field, make_address(arena_, *address)) : *this;
}

RecordBuilder& RecordBuilder::set_constant(SchemaName field, SchemaName constant) {
  if (constant.empty()) return *this;
  const size_t index = index_of(field);
  record_.parts[index] = static_cast<Word>(layout_.constants[index][constant.key()]);
  return *this;
}

RecordBuilder& RecordBuilder::set_alternative(SchemaName field, SchemaName alternative,
                                              SchemaName constant) {
  const TypeRef type = stored_field(layout_.type, index_of(field)).type;
  const size_t index = layout_.constants[index_of(field)][alternative.key()];
  const size_t carried = constants_of(type->fields[index].type)[constant.key()];
  return set(field, make_alternative(arena_, index, static_cast<Word>(carried)));
}

Word RecordBuilder::build() {
  for (const size_t index : layout_.required) {
    expect(record_.parts[index] != kNull, "a value for each field without a default");
  }
  if (layout_.derive != nullptr) layout_.derive(record_.parts, arena_);
  return record_.word;
}

RowMaker::RowMaker(SchemaName type, std::initializer_list<SchemaName> fields, Arena& arena)
    : arena_(arena) {
  const RecordBuilder::Layout& layout = RecordBuilder::layout_of(type);
  expect(layout.derive == nullptr, "a record without derived fields");
  defaults_ = layout.defaults;
  for (const SchemaName field : fields) indexes_.push_back(layout.fields[field.key()]);
}

Word constant_of(std::string_view type, std::string_view name) {
  const std::optional<size_t> found = data_model().find_type(type)->find(name);
  expect(found.has_value(), "a constant of the data model");
  return static_cast<Word>(*found);
}

}  // namespace trawl::ingest
