#include "engine/sets/row_reader.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <ranges>

#include "base/blanks.h"
#include "base/csv_reader.h"
#include "base/error.h"
#include "base/letter_case.h"
#include "base/line_counter.h"
#include "sources/spelling.h"
#include "value/typed_value.h"

namespace trawl::engine {
namespace {

class RowReader {
 public:
  RowReader(std::string_view source, const TableSchema& schema,
            const std::function<void(const RowDraft&)>& visit)
      : source_(source), schema_(schema), fields_(schema.row_type()->fields), visit_(visit) {}

  void read_json(std::string_view text) {
    simdjson::dom::parser parser;
    simdjson::dom::element whole;
    const simdjson::error_code failure = parser.parse(text.data(), text.size()).get(whole);
    if (failure == simdjson::SUCCESS && whole.is_object()) return read_object(whole);
    if (failure == simdjson::SUCCESS) {
      for (size_t number = 0; const simdjson::dom::element row : simdjson::dom::array(whole)) {
        place_ = fmt::format(", row {}", ++number);
        read_object(row);
      }
      return;
    }
    for (size_t number = 1; !text.empty(); ++number) {
      const std::string_view line = trim(take_line(text));
      if (line.empty()) continue;
      place_ = fmt::format(":{}", number);
      if (parser.parse(line.data(), line.size()).get(whole) != simdjson::SUCCESS)
        reject("this is not JSON");
      read_object(whole);
    }
  }

  /// The header is the first line, under any separator, that names every column of the key.
  void read_csv(std::string_view text) {
    for (const char separator : {',', ';', '\t', '|'}) {
      LineCounter lines(text);
      try {
        read_ragged_csv(text, separator, [&](std::span<const std::string> cells, size_t offset) {
          place_ = fmt::format(":{}", lines.line_at(offset));
          header_.empty() ? try_as_header(cells) : read_cells(cells, separator);
        });
      } catch (const CsvError& error) {
        place_ = fmt::format(":{}", lines.line_at(error.offset));
        if (!header_.empty()) reject(error.message);
      }
      if (!header_.empty()) return;
    }
    place_.clear();
    reject(fmt::format("this is neither JSON nor CSV with a column `{}`",
                       fields_[schema_.key()[0]].name));
  }

 private:
  [[noreturn]] void reject(std::string_view reason) const {
    throw BadRow(fmt::format("{}{}: {}", source_, place_, reason));
  }

  size_t column_named(std::string_view name) const {
    if (const auto column = schema_.row_type()->find(name)) return *column;
    const auto alike = std::ranges::find_if(
        fields_, [&](const Field& field) { return equal_ignoring_case(field.name, name); });
    if (alike == fields_.end()) reject(fmt::format("the table has no column `{}`", name));
    return alike - fields_.begin();
  }

  template <class Read>
  void put(const RowDraft& row, size_t column, std::string_view written, Read read) const {
    try {
      row.put(column, read(fields_[column].type));
    } catch (const JsonMismatch&) {
      reject(fmt::format("`{}` is of type {}, and cannot be `{:.80}`", fields_[column].name,
                         to_string(fields_[column].type), written));
    } catch (const Error& error) {
      reject(error.what());
    }
  }

  void finish(const RowDraft& row) {
    for (const size_t column : schema_.key()) {
      if (row.cells[column] == kNull)
        reject(fmt::format("`{}` is in the key, and needs a value", fields_[column].name));
    }
    try {
      visit_(row);
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::kUsage) throw;
      reject(error.what());
    }
    arena_.reset();
  }

  void read_object(simdjson::dom::element object) {
    if (!object.is_object()) reject("a row must be a JSON object");
    const RowDraft row = RowDraft::blank(schema_, arena_);
    for (const auto [name, value] : simdjson::dom::object(object)) {
      const std::string json = simdjson::minify(value);
      put(row, column_named(name), json,
          [&](TypeRef type) { return json_.read(json, type, arena_); });
    }
    finish(row);
  }

  void try_as_header(std::span<const std::string> cells) {
    const auto is_named = [&](size_t column) {
      return std::ranges::any_of(cells, [&](const std::string& cell) {
        return equal_ignoring_case(trim(cell), fields_[column].name);
      });
    };
    if (!std::ranges::all_of(schema_.key(), is_named)) return;
    for (const std::string& cell : cells) {
      const auto column =
          trim(cell).empty() ? std::nullopt : std::optional(column_named(trim(cell)));
      if (column && std::ranges::count(header_, column) > 0)
        reject(fmt::format("there are two columns named `{}`", trim(cell)));
      header_.push_back(column);
    }
  }

  void read_cells(std::span<const std::string> cells, char separator) {
    if (std::ranges::all_of(cells, [](const std::string& cell) { return trim(cell).empty(); }))
      return;
    const RowDraft row = RowDraft::blank(schema_, arena_);
    for (size_t i = 0; i < cells.size(); ++i) {
      const std::optional<size_t> column = i < header_.size() ? header_[i] : std::nullopt;
      if (!column && !trim(cells[i]).empty())
        reject(fmt::format("`{:.80}` is under no column's name", cells[i]));
      if (column)
        put(row, *column, cells[i], [&](TypeRef type) {
          return cell_value(cells[i], fields_[*column].key, type, separator);
        });
    }
    finish(row);
  }

  Word cell_value(const std::string& cell, bool is_key, TypeRef type, char separator) {
    if (type->is(TypeKind::kString) && (is_key || !cell.empty())) return make_bytes(arena_, cell);
    std::string text(trim(cell));
    if (text.empty()) return kNull;
    // Where commas do not part the cells, they are the decimal mark.
    if (type->is(TypeKind::kFloat) && separator == ';') std::ranges::replace(text, ',', '.');
    if (type->is(TypeKind::kBool) && (text == "TRUE" || text == "FALSE"))
      return text == "TRUE" ? 1 : 0;
    return read_as_typed(plain_spelling(text, type).value_or(text), type, arena_);
  }

  /// That of a number or a time, unless it could be read in two ways.
  static std::optional<std::string> plain_spelling(std::string_view text, TypeRef type) {
    const bool is_time = type->is(TypeKind::kDate) || type->is(TypeKind::kTimestamp);
    if (!is_time && !type->is(TypeKind::kInteger) && !type->is(TypeKind::kFloat))
      return std::nullopt;
    const auto read = [&](bool other_way) {
      return is_time ? sources::respell_time(text, other_way, false)
                     : sources::respell_number(text, other_way);
    };
    const std::optional<std::string> one = read(false);
    const std::optional<std::string> other = read(true);
    if (one && other && one != other) return std::nullopt;
    return one ? one : other;
  }

  std::string_view source_;
  const TableSchema& schema_;
  const std::vector<Field>& fields_;
  const std::function<void(const RowDraft&)>& visit_;
  JsonReader json_{JsonReader::Rules::kArgument};
  Arena arena_;
  std::string place_;
  std::vector<std::optional<size_t>> header_;  ///< The column under each cell.
};

}  // namespace

void read_rows(std::string_view source, std::string_view text, const TableSchema& schema,
               const std::function<void(const RowDraft&)>& visit) {
  if (!simdjson::validate_utf8(text) || text.find("\xef\xbf\xbd") != text.npos) {
    throw BadRow(fmt::format("{} is not UTF-8; save it as \"CSV UTF-8\"", source));
  }
  const size_t first = text.find_first_not_of(" \t\r\n");
  RowReader reader(source, schema, visit);
  first != text.npos && (text[first] == '{' || text[first] == '[') ? reader.read_json(text)
                                                                   : reader.read_csv(text);
}

}  // namespace trawl::engine
