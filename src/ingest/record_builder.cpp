#include "ingest/record_builder.h"

#include <algorithm>

#include "base/error.h"
#include "value/catalog.h"
#include "value/defaults.h"
#include "value/derived_fields.h"

namespace trawl::ingest {
namespace {

Word constant_of(TypeRef type, std::string_view name) {
  const std::optional<size_t> index = type->find(name);
  expect(index.has_value(), "a constant of the data model");
  return static_cast<Word>(*index);
}

}  // namespace

RecordBuilder::RecordBuilder(std::string_view type, Arena& arena)
    : type_(data_model().find_type(type)), arena_(arena) {
  expect(type_ != nullptr, "a record of the data model");
  record_ = allocate_record(arena, stored_field_count(type_));
  std::ranges::fill(record_.parts, kNull);
}

TypeRef RecordBuilder::type_of(std::string_view field) const {
  return stored_field(type_, stored_field_index(type_, field)).type;
}

RecordBuilder& RecordBuilder::set(std::string_view field, Word value) {
  record_.parts[stored_field_index(type_, field)] = value;
  return *this;
}

RecordBuilder& RecordBuilder::set_text(std::string_view field, std::string_view text) {
  return set(field, make_bytes(arena_, text));
}

RecordBuilder& RecordBuilder::set_list(std::string_view field, std::span<const Word> items) {
  const NewWords list = allocate_list(arena_, items.size());
  std::ranges::copy(items, list.parts.begin());
  return set(field, list.word);
}

RecordBuilder& RecordBuilder::set_constant(std::string_view field, std::string_view constant) {
  return set(field, constant_of(type_of(field), constant));
}

RecordBuilder& RecordBuilder::set_alternative(std::string_view field, std::string_view alternative,
                                              std::string_view constant) {
  const TypeRef type = type_of(field);
  const Word index = constant_of(type, alternative);
  return set(field,
             make_alternative(arena_, index, constant_of(type->fields[index].type, constant)));
}

Word RecordBuilder::build() {
  for (size_t i = 0; i < record_.parts.size(); ++i) {
    const Field& field = stored_field(type_, i);
    if (record_.parts[i] != kNull || is_derived(type_, field)) continue;
    const std::optional<Word> usual = default_value(field);
    expect(usual.has_value(), "a value for each field without a default");
    record_.parts[i] = *usual;
  }
  if (const Derive derive = deriver_of(type_)) derive(record_.parts, arena_);
  return record_.word;
}

}  // namespace trawl::ingest
