#pragma once

#include <optional>

#include "value/type.h"
#include "value/word.h"

namespace trawl {

/// What a field of the data model holds when nothing is known: null if it may be, or else an empty
/// list, a record of defaults, or an enum's UNKNOWN. Nothing if the field needs a value.
///
/// A field always gets the same word, which lasts as long as the program. Derived fields within it
/// are null: see derived_fields.h.
std::optional<Word> default_value(const Field& field);

/// How many fields a record has in a snapshot, hidden ones included.
inline size_t stored_field_count(TypeRef record) {
  return record->fields.size() + record->hidden.size();
}

/// `index` counts through Type::fields, then on through Type::hidden.
inline const Field& stored_field(TypeRef record, size_t index) {
  const size_t visible = record->fields.size();
  return index < visible ? record->fields[index] : record->hidden[index - visible];
}

/// The index of a field that `record` is known to have, hidden or not.
size_t stored_field_index(TypeRef record, std::string_view name);

}  // namespace trawl
