#include "ingest/record_builder.h"

#include <algorithm>
#include <cstring>
#include <unordered_map>

#include "base/error.h"
#include "base/hash.h"
#include "value/catalog.h"
#include "value/defaults.h"
#include "value/derived_fields.h"

namespace trawl::ingest {
namespace {

/// Names are short, and compared for every field of every row: a call of memcmp costs too much.
struct SameName {
  template <size_t kChunk>
  static bool in_chunks(std::string_view a, std::string_view b) {
    const size_t size = a.size();
    for (size_t at = 0; at + kChunk < size; at += kChunk) {
      if (std::memcmp(&a[at], &b[at], kChunk) != 0) return false;
    }
    return std::memcmp(&a[size - kChunk], &b[size - kChunk], kChunk) == 0;
  }

  [[gnu::always_inline]] bool operator()(std::string_view a, std::string_view b) const {
    if (a.size() != b.size()) return false;
    if (a.size() >= 8) return in_chunks<8>(a, b);
    return a.size() >= 2 ? in_chunks<2>(a, b) : a == b;
  }
};

struct NameHash {
  size_t operator()(std::string_view name) const { return hash_bytes(name); }
};

Word constant_of(TypeRef type, std::string_view name) {
  const auto found = std::ranges::find_if(
      type->fields, [&](const Field& each) { return SameName()(each.name, name); });
  expect(found != type->fields.end(), "a constant of the data model");
  return found - type->fields.begin();
}

}  // namespace

struct RecordBuilder::Layout {
  TypeRef type = nullptr;
  std::vector<std::string_view> names;
  std::vector<Word> defaults;
  std::vector<size_t> required;
  Derive derive = nullptr;
};

const RecordBuilder::Layout& RecordBuilder::layout_of(std::string_view type) {
  thread_local std::unordered_map<std::string_view, Layout, NameHash, SameName> layouts;
  // The rows of a large table are all of one type.
  thread_local const Layout* last = nullptr;
  if (last != nullptr && SameName()(last->type->name, type)) return *last;
  if (const auto found = layouts.find(type); found != layouts.end())
    return *(last = &found->second);
  const TypeRef record = data_model().find_type(type);
  expect(record != nullptr, "a record of the data model");
  Layout& layout = layouts[record->name] = {.type = record, .derive = deriver_of(record)};
  for (size_t i = 0; i < stored_field_count(record); ++i) {
    const Field& field = stored_field(record, i);
    const std::optional<Word> usual = is_derived(record, field) ? kNull : default_value(field);
    layout.names.emplace_back(field.name);
    layout.defaults.push_back(usual.value_or(kNull));
    if (!usual) layout.required.push_back(i);
  }
  return layout;
}

RecordBuilder::RecordBuilder(std::string_view type, Arena& arena)
    : layout_(layout_of(type)),
      arena_(arena),
      record_(allocate_record(arena, layout_.defaults.size())) {
  std::ranges::copy(layout_.defaults, record_.parts.begin());
}

size_t RecordBuilder::index_of(std::string_view field) const {
  const auto found = std::ranges::find_if(
      layout_.names, [&](std::string_view name) { return SameName()(name, field); });
  expect(found != layout_.names.end(), "a field of the data model");
  return found - layout_.names.begin();
}

RecordBuilder& RecordBuilder::set(std::string_view field, Word value) {
  if (value != kNull) record_.parts[index_of(field)] = value;
  return *this;
}

RecordBuilder& RecordBuilder::set_text(std::string_view field, std::string_view text) {
  return set(field, make_bytes(arena_, text));
}

RecordBuilder& RecordBuilder::set_list(std::string_view field, std::span<const Word> items) {
  return set_each(field, items, [](Word item) { return item; });
}

RecordBuilder& RecordBuilder::set_known_text(std::string_view field, std::string_view text) {
  return text.empty() ? *this : set_text(field, text);
}

RecordBuilder& RecordBuilder::set_number(std::string_view field, std::optional<int64_t> number) {
  return number ? set(field, make_integer(arena_, *number)) : *this;
}

RecordBuilder& RecordBuilder::set_address(std::string_view field,
                                          const std::optional<IpAddress>& address) {
  return address ? set(field, make_address(arena_, *address)) : *this;
}

RecordBuilder& RecordBuilder::set_constant(std::string_view field, std::string_view constant) {
  if (constant.empty()) return *this;
  const size_t index = index_of(field);
  record_.parts[index] = constant_of(stored_field(layout_.type, index).type, constant);
  return *this;
}

RecordBuilder& RecordBuilder::set_alternative(std::string_view field, std::string_view alternative,
                                              std::string_view constant) {
  const TypeRef type = stored_field(layout_.type, index_of(field)).type;
  const Word index = constant_of(type, alternative);
  return set(field,
             make_alternative(arena_, index, constant_of(type->fields[index].type, constant)));
}

Word RecordBuilder::build() {
  for (const size_t index : layout_.required) {
    expect(record_.parts[index] != kNull, "a value for each field without a default");
  }
  if (layout_.derive != nullptr) layout_.derive(record_.parts, arena_);
  return record_.word;
}

Word constant_of(std::string_view type, std::string_view name) {
  return constant_of(data_model().find_type(type), name);
}

}  // namespace trawl::ingest
