#include "value/defaults.h"

#include <algorithm>
#include <mutex>
#include <unordered_map>

#include "base/error.h"
#include "value/catalog.h"
#include "value/derived_fields.h"

namespace trawl {
namespace {

/// The default of each record of the data model, made when first asked for.
class DefaultRecords {
 public:
  std::optional<Word> of(TypeRef type) {
    const std::scoped_lock lock(mutex_);
    if (const auto found = made_.find(type); found != made_.end()) return found->second;
    if (data_model().find_type(type->name) != type) return std::nullopt;
    return made_.emplace(type, make(type)).first->second;
  }

 private:
  std::optional<Word> make(TypeRef type) {
    const NewWords record = allocate_record(arena_, stored_field_count(type));
    for (size_t i = 0; i < record.parts.size(); ++i) {
      const Field& field = stored_field(type, i);
      const std::optional<Word> value = is_derived(type, field) ? kNull : default_value(field);
      if (!value) return std::nullopt;
      record.parts[i] = *value;
    }
    return record.word;
  }

  std::recursive_mutex mutex_;
  Arena arena_;
  std::unordered_map<TypeRef, std::optional<Word>> made_;
};

std::optional<Word> unknown_constant(TypeRef type) {
  for (const std::string_view name : {"UNKNOWN", "SPEED_UNKNOWN", "Unknown"}) {
    const std::optional<size_t> index = type->find(name);
    if (index && type->fields[*index].type == nullptr) return static_cast<Word>(*index);
  }
  return std::nullopt;
}

}  // namespace

std::optional<Word> default_value(const Field& field) {
  if (field.nullable) return kNull;
  if (field.type->is_collection()) return empty_list();
  if (field.type->is(TypeKind::kOneOf)) return unknown_constant(field.type);
  if (!field.type->is(TypeKind::kRecord)) return std::nullopt;
  static auto* const kRecords = new DefaultRecords;
  return kRecords->of(field.type);
}

size_t stored_field_index(TypeRef record, std::string_view name) {
  if (const std::optional<size_t> index = record->find(name)) return *index;
  const auto hidden = std::ranges::find(record->hidden, name, &Field::name);
  expect(hidden != record->hidden.end(), "a field of the data model");
  return record->fields.size() + (hidden - record->hidden.begin());
}

}  // namespace trawl
