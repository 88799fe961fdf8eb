#include "engine/update/draft.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "base/error.h"
#include "base/number_text.h"
#include "output/cell_text.h"
#include "value/compare.h"
#include "value/json_reader.h"
#include "value/text_form.h"
#include "value/typed_value.h"

namespace trawl::engine {
namespace {

using Kind = Operation::Kind;

constexpr std::string_view kAttributes = "attributes.";

[[noreturn]] void refuse(const std::string& message) { throw Error(Error::Kind::kUsage, message); }

const std::string& value_of(const Operation& operation) {
  if (!operation.value) refuse(fmt::format("the change to `{}` needs a value", operation.field));
  return *operation.value;
}

int64_t sum(int64_t a, int64_t b, const Operation& operation) {
  if (__builtin_add_overflow(a, b, &a))
    throw Error(Error::Kind::kRun, fmt::format("`{}` would overflow", operation.field));
  return a;
}

void change_attribute(std::map<std::string, std::string>& attributes, const Operation& operation) {
  const std::string name = operation.field.substr(kAttributes.size());
  if (operation.kind == Kind::kRemove) {
    attributes.erase(name);
  } else if (operation.kind == Kind::kIncrement) {
    const auto step = parse_integer(operation.value.value_or("1"));
    if (!step)
      refuse(fmt::format("`{}` can only be incremented by a whole number", operation.field));
    std::string& text = attributes.try_emplace(name, "0").first->second;
    const auto number = parse_integer(text);
    if (!number)
      throw Error(Error::Kind::kRun,
                  fmt::format("`{}` is `{}`, not a whole number", operation.field, text));
    text = std::to_string(sum(*number, *step, operation));
  } else {
    attributes[name] =
        (operation.kind == Kind::kAppend ? attributes[name] : "") + value_of(operation);
  }
}

Word typed(std::string_view text, TypeRef type, const Operation& operation, Arena& arena) {
  try {
    return read_as_typed(text, type, arena);
  } catch (const JsonMismatch&) {
    refuse(fmt::format("the value for `{}` is no {}", operation.field, to_string(type)));
  }
}

Word incremented(Word cell, TypeRef type, const Operation& operation, Arena& arena) {
  if (!type->is(TypeKind::kInteger) && !type->is(TypeKind::kFloat))
    refuse(fmt::format("`{}` is no number", operation.field));
  const Word step = typed(operation.value.value_or("1"), type, operation, arena);
  if (step == kNull) refuse(fmt::format("`{}` cannot be incremented by null", operation.field));
  if (cell == kNull) return step;
  if (type->is(TypeKind::kInteger))
    return make_integer(arena, sum(integer_of(cell), integer_of(step), operation));
  const double total = float_of(cell) + float_of(step);
  if (!std::isfinite(total))
    throw Error(Error::Kind::kRun, fmt::format("`{}` would overflow", operation.field));
  return make_float(total);
}

/// With an element appended, or without those equal to it.
Word changed_list(Word list, TypeRef element, const Operation& operation, Arena& arena) {
  const Word item = typed(value_of(operation), element, operation, arena);
  const NewWords made = allocate_list(arena, boxed_items(list).size() + 1);
  auto end =
      std::ranges::remove_copy_if(boxed_items(list), made.parts.begin(), [&](Word other) {
        return operation.kind == Kind::kRemove && equal_values(no_snapshot(), element, item, other);
      }).out;
  if (operation.kind == Kind::kAppend) *end++ = item;
  return make_list(arena, {made.parts.begin(), end});
}

}  // namespace

void NotesDraft::apply(const Operation& operation) {
  const std::string& field = operation.field;
  if (field == "tags" || field == "tagNames") {
    if (operation.kind != Kind::kAppend && operation.kind != Kind::kRemove)
      refuse("a tag can be appended or removed");
    if (value_of(operation).empty()) refuse("a tag cannot be empty");
    operation.kind == Kind::kAppend ? notes.add_tag(*operation.value)
                                    : notes.remove_tag(*operation.value);
  } else if (field == "location" || field == "locationName") {
    if (operation.kind != Kind::kSet && operation.kind != Kind::kRemove)
      refuse("a location can be set or removed");
    notes.location =
        operation.kind == Kind::kSet ? std::optional(value_of(operation)) : std::nullopt;
  } else if (field.starts_with(kAttributes) && field != kAttributes) {
    change_attribute(notes.attributes, operation);
  } else {
    refuse(
        fmt::format("`{0}` cannot be changed: a device has `tags`, `location` and attributes such "
                    "as `attributes.{0}`",
                    field));
  }
}

FieldTexts NotesDraft::texts() const {
  FieldTexts texts{{"tags", fmt::format("[{}]", fmt::join(tags(), ", "))}};
  if (const auto name = location()) texts["location"] = *name;
  for (const auto& [name, value] : notes.attributes) texts[std::string(kAttributes) + name] = value;
  return texts;
}

RowDraft RowDraft::blank(const TableSchema& schema, Arena& arena) {
  const RowDraft row{schema, allocate_record(arena, schema.row_type()->fields.size()).parts, arena};
  for (size_t column = 0; column < row.cells.size(); ++column) row.put(column, kNull);
  return row;
}

void RowDraft::put(size_t column, Word value) const {
  const Field& field = schema.row_type()->fields[column];
  if (field.type->is_collection()) {
    if (value == kNull) value = empty_list();
    if (std::ranges::count(boxed_items(value), kNull) > 0)
      refuse(fmt::format("the list `{}` cannot hold null", field.name));
  }
  cells[column] = value;
}

void RowDraft::apply(const Operation& operation) const {
  const std::optional<size_t> column = schema.row_type()->find(operation.field);
  if (!column) refuse(fmt::format("the table has no column `{}`", operation.field));
  const Field& field = schema.row_type()->fields[*column];
  if (field.key) refuse(fmt::format("`{}` is in the key, and cannot be changed", field.name));
  const Word cell = cells[*column];
  if (operation.kind == Kind::kSet) {
    put(*column, typed(value_of(operation), field.type, operation, arena));
  } else if (operation.kind == Kind::kIncrement) {
    put(*column, incremented(cell, field.type, operation, arena));
  } else if (operation.kind == Kind::kRemove && !operation.value) {
    put(*column, kNull);
  } else if (field.type->is_collection()) {
    put(*column, changed_list(cell, field.type->element, operation, arena));
  } else if (operation.kind == Kind::kAppend && field.type->is(TypeKind::kString)) {
    put(*column,
        make_bytes(arena, std::string(cell == kNull ? "" : bytes_of(cell)) + value_of(operation)));
  } else {
    refuse(fmt::format("`{}` is no list", field.name));
  }
}

std::string RowDraft::body() const {
  const NewWords record = allocate_record(arena, cells.size());
  std::ranges::copy(cells, record.parts.begin());
  ByteBuffer json;
  append_json(no_snapshot(), schema.row_type(), record.word, json);
  return std::string(json.view());
}

FieldTexts RowDraft::texts() const {
  FieldTexts texts;
  for (size_t column = 0; column < cells.size(); ++column) {
    if (cells[column] == kNull) continue;
    const Field& field = schema.row_type()->fields[column];
    ByteBuffer text;
    output::append_cell_text(no_snapshot(), field.type, cells[column], text);
    texts[field.name] = text.view();
  }
  return texts;
}

}  // namespace trawl::engine
