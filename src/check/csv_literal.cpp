#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <memory>

#include "base/csv_reader.h"
#include "base/number_text.h"
#include "check/data_literals.h"
#include "value/address.h"

namespace trawl::check {
namespace {

/// The header and then the rows, all of one width.
struct Cells {
  std::vector<std::string> items;
  size_t width = 0;

  size_t rows() const { return items.size() / width - 1; }
  const std::string& at(size_t row, size_t column) const {
    return items[(row + 1) * width + column];
  }
};

Cells read_cells(std::string_view body) {
  Cells cells;
  try {
    cells.width = read_csv(body, [&](std::span<const std::string> row) {
      cells.items.insert(cells.items.end(), row.begin(), row.end());
    });
  } catch (const CsvError& error) {
    throw MalformedData{error.message, error.offset};
  }
  if (cells.width == 0) throw MalformedData{"CSV needs a line that names its fields"};
  return cells;
}

/// As in a query, only a number with a fraction may have an exponent.
std::optional<double> parse_float(std::string_view text) {
  const std::string_view digits = text.substr(0, text.find_first_of("eE"));
  if (!parse_decimal(digits) || (digits != text && digits.find('.') == digits.npos)) return {};
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

TypeKind kind_of_item(std::string_view text) {
  if (parse_integer(text)) return TypeKind::kInteger;
  if (parse_float(text)) return TypeKind::kFloat;
  return text == "true" || text == "false" ? TypeKind::kBool : kind_of_text(text);
}

TypeKind kind_of_column(const Cells& cells, size_t column) {
  std::vector<std::string> items(cells.rows());
  for (size_t row = 0; row < items.size(); ++row) items[row] = cells.at(row, column);
  return kind_of_items(items);
}

TypeRef row_type(const Cells& cells, TypePool& types) {
  std::vector<Field> fields;
  for (size_t column = 0; column < cells.width; ++column) {
    Field field{cells.items[column], scalar_type(kind_of_column(cells, column))};
    for (size_t row = 0; row < cells.rows() && !field.type->is(TypeKind::kString); ++row) {
      field.nullable |= cells.at(row, column).empty();
    }
    fields.push_back(std::move(field));
  }
  const TypeRef type = types.record(std::move(fields));
  const auto name_of = [&](uint32_t column) -> std::string_view { return cells.items[column]; };
  const auto repeat = std::ranges::adjacent_find(type->by_name, {}, name_of);
  if (repeat != type->by_name.end()) {
    throw MalformedData{fmt::format("this CSV has two fields named `{}`", name_of(*repeat)), 1};
  }
  return type;
}

}  // namespace

TypeKind kind_of_text(std::string_view text) {
  if (parse_ip_address(text)) return TypeKind::kIpAddress;
  if (parse_ip_subnet(text)) return TypeKind::kIpSubnet;
  return parse_mac_address(text) ? TypeKind::kMacAddress : TypeKind::kString;
}

TypeKind kind_of_items(std::span<const std::string> items) {
  const auto is_number = [](TypeKind kind) {
    return kind == TypeKind::kInteger || kind == TypeKind::kFloat;
  };
  std::optional<TypeKind> common;
  for (const std::string& item : items) {
    if (item.empty()) continue;
    const TypeKind kind = kind_of_item(item);
    if (common.value_or(kind) == kind) {
      common = kind;
    } else if (is_number(kind) && is_number(*common)) {
      common = TypeKind::kFloat;
    } else {
      return TypeKind::kString;
    }
  }
  return common.value_or(TypeKind::kString);
}

std::optional<Word> value_of_item(std::string_view text, TypeKind kind, Arena& arena) {
  const auto as_word = [](const auto& parsed, auto make) {
    return parsed ? std::optional<Word>(make(*parsed)) : std::nullopt;
  };
  switch (kind) {
    case TypeKind::kString: return make_bytes(arena, text, is_plain_text(text));
    case TypeKind::kInteger:
      return as_word(parse_integer(text), [&](int64_t n) { return make_integer(arena, n); });
    case TypeKind::kFloat: return as_word(parse_float(text), make_float);
    case TypeKind::kBool:
      return text == "true" || text == "false" ? std::optional<Word>(text == "true") : std::nullopt;
    case TypeKind::kIpAddress:
      return as_word(parse_ip_address(text), [&](auto ip) { return make_address(arena, ip); });
    case TypeKind::kIpSubnet:
      return as_word(parse_ip_subnet(text), [&](auto net) { return make_subnet(arena, net); });
    default: return as_word(parse_mac_address(text), [](MacAddress mac) { return mac.bits; });
  }
}

TypedValue read_csv_literal(std::string_view body, TypePool& types, Arena& arena) {
  const Cells cells = read_cells(body);
  const TypeRef type = row_type(cells, types);
  const NewWords list = allocate_list(arena, cells.rows());
  for (size_t row = 0; row < cells.rows(); ++row) {
    const NewWords record = allocate_record(arena, cells.width);
    for (size_t column = 0; column < cells.width; ++column) {
      record.parts[column] =
          value_of_item(cells.at(row, column), type->fields[column].type->kind, arena)
              .value_or(kNull);
    }
    list.parts[row] = record.word;
  }
  return {types.list(type), list.word};
}

}  // namespace trawl::check
