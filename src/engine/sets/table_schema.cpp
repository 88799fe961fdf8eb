#include "engine/sets/table_schema.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>

#include "base/blanks.h"
#include "base/error.h"
#include "check/written_types.h"
#include "output/cell_text.h"
#include "value/text_form.h"

namespace trawl::engine {
namespace {

template <class... Args>
[[noreturn]] void refuse(fmt::format_string<Args...> format, Args&&... args) {
  throw Error(Error::Kind::kUsage, fmt::format(format, std::forward<Args>(args)...));
}

std::vector<std::string_view> items_of(std::string_view list) {
  std::vector<std::string_view> items;
  for (const auto item : std::views::split(list, ','))
    items.push_back(trim({item.begin(), item.end()}));
  return items;
}

void check_name(std::string_view name, std::string_view what) {
  constexpr size_t kLongestName = 100;
  if (name.empty() || name.size() > kLongestName || field_name_text(name) != name) {
    refuse("`{}` cannot name a {}: use up to {} letters, digits and `_`, and start with a letter",
           name, what, kLongestName);
  }
}

}  // namespace

TableSchema::TableSchema(const state::Set& table) {
  check_name(table.name, "table");
  const std::vector<std::string_view> key_names = items_of(table.key);
  std::vector<Field> fields;
  for (const std::string_view column : items_of(table.columns)) {
    const size_t colon = std::min(column.find(':'), column.size());
    Field field{std::string(trim(column.substr(0, colon)))};
    check_name(field.name, "column");
    if (std::ranges::count(fields, field.name, &Field::name) > 0)
      refuse("there are two columns named `{}`", field.name);
    if (fields.size() == kMostColumns) refuse("a table may have {} columns at most", kMostColumns);
    field.type = parse_type(colon < column.size() ? trim(column.substr(colon + 1)) : "String");
    field.key = std::ranges::count(key_names, field.name) > 0;
    field.nullable = !field.key && !field.type->is_collection();
    fields.push_back(std::move(field));
  }
  rows_type_ = types_.list(types_.record(std::move(fields)));
  for (const std::string_view name : key_names) {
    const std::optional<size_t> column = row_type()->find(name);
    if (!column) refuse("the key names `{}`, which is no column", name);
    if (row_type()->fields[*column].type->is_collection())
      refuse("`{}` is a list, and cannot be in the key", name);
    if (std::ranges::count(key_, *column) > 0) refuse("the key names `{}` twice", name);
    key_.push_back(*column);
  }
  if (key_.empty()) refuse("a table needs a key");
}

std::string TableSchema::key_of(const Word* row) const {
  ByteBuffer text;
  if (key_.size() == 1) {
    output::append_cell_text(no_snapshot(), row_type()->fields[key_[0]].type, row[key_[0]], text);
    return std::string(text.view());
  }
  for (const size_t column : key_) {
    text.push_back(text.size() == 0 ? '[' : ',');
    append_json(no_snapshot(), row_type()->fields[column].type, row[column], text);
  }
  return std::string(text.view()) + ']';
}

TypeRef TableSchema::parse_type(std::string_view text) {
  constexpr std::string_view kList = "List<";
  const bool is_list = text.starts_with(kList) && text.ends_with('>');
  const TypeRef type = check::type_named(
      is_list ? trim(text.substr(kList.size(), text.size() - kList.size() - 1)) : text,
      data_model());
  const bool is_scalar =
      type != nullptr && type->kind >= TypeKind::kBool && type->kind <= TypeKind::kDuration;
  if (!is_scalar && (type == nullptr || !type->is_enum())) {
    refuse(
        "a column cannot be `{}`: use String, Integer, Float, Bool, IpAddress, IpSubnet, "
        "MacAddress, Date, Timestamp, Duration, an enum, or a List of one",
        text);
  }
  return is_list ? types_.list(type) : type;
}

Word read_row(JsonReader& reader, const TableSchema& schema, std::string_view body, Arena& arena) {
  try {
    return reader.read(body, schema.row_type(), arena);
  } catch (const JsonMismatch& mismatch) {
    throw Error(Error::Kind::kInput,
                "a row in the store's state file is damaged: " + mismatch.reason);
  }
}

}  // namespace trawl::engine
