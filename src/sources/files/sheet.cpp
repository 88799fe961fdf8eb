// CSV and xlsx: rows of cells, somewhere among which is a header.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "base/blanks.h"
#include "base/csv_reader.h"
#include "base/decode_text.h"
#include "base/line_counter.h"
#include "base/module_entry.h"
#include "base/number_text.h"
#include "modules/documents.h"
#include "sources/files/columns.h"
#include "sources/files/readers.h"
#include "sources/spelling.h"

namespace trawl::sources {
namespace {

using modules::Cell;
using modules::Row;

/// The separator and the header are told from the start of a file.
constexpr size_t kSampleRows = 200;
constexpr size_t kSampleBytes = size_t{1} << 18;

bool is_filled(const Cell& cell) { return !trim(cell.text).empty(); }
size_t count_filled(const Row& row) { return std::ranges::count_if(row.cells, is_filled); }

/// The width above 1 that is most common, and then comes first; and how often it comes.
std::pair<size_t, size_t> usual_width(const std::vector<size_t>& widths) {
  std::pair<size_t, size_t> best{1, 0};
  for (const size_t width : widths) {
    const size_t times = std::ranges::count(widths, width);
    if (width > 1 && times > best.second) best = {width, times};
  }
  return best;
}

/// The one that parts the most rows alike.
char find_separator(std::string_view text) {
  char best = ',';
  std::pair<size_t, size_t> most{0, 1};
  for (const char separator : {',', ';', '\t', '|'}) {
    std::vector<size_t> widths;
    try {
      read_ragged_csv(text.substr(0, kSampleBytes), separator,
                      [&](std::span<const std::string> cells, size_t /*offset*/) {
                        if (widths.size() < kSampleRows) widths.push_back(cells.size());
                      });
    } catch (const CsvError&) {
      widths.push_back(1);
    }
    const auto [width, times] = usual_width(widths);
    if (std::pair(times, width) > most)
      std::tie(best, most) = std::pair(separator, std::pair(times, width));
  }
  return best;
}

/// A title is narrower than the table. A header is not, though it may leave its corner empty.
std::span<const Row> from_header(std::span<const Row> rows,
                                 const modules::SourceDeclaration& source) {
  std::vector<size_t> widths;
  for (const Row& row : rows.first(std::min(rows.size(), kSampleRows)))
    widths.push_back(count_filled(row));
  const size_t usual = usual_width(widths).first;
  const auto header = std::ranges::find_if(rows, [&](const Row& row) {
    if (source.header_row != 0) return row.line == static_cast<uint64_t>(source.header_row);
    const size_t filled = count_filled(row);
    return filled + (filled > 1 && !is_filled(row.cells[0]) ? 1 : 0) >= usual;
  });
  if (header == rows.end()) throw std::runtime_error("it has no header, which names the columns");
  const auto is_name = [](const Cell& cell) {
    return is_filled(cell) && check::kind_of_items({&cell.text, 1}) == TypeKind::kString;
  };
  if (source.header_row == 0 && std::ranges::none_of(header->cells, is_name)) {
    refuse_line(header->line,
                "these are values, and no header; add one, or with `--sources` set `header_row` or "
                "`separator`");
  }
  return {header, rows.end()};
}

/// Nothing if the column has neither a name nor a value.
std::optional<TextColumn> column_at(size_t index, const Row& header,
                                    std::span<const Row* const> body) {
  TextColumn column{std::string(trim(header.cells[index].text))};
  bool is_used = !column.name.empty();
  if (!is_used) column.name = fmt::format("column{}", index + 1);
  column.entries.reserve(body.size());
  for (const Row* row : body) {
    static const Cell kBlank;
    const Cell& cell = index < row->cells.size() ? row->cells[index] : kBlank;
    column.entries.push_back({cell.text, row->line, cell.is_typed});
    is_used = is_used || is_filled(cell);
  }
  return is_used ? std::optional(std::move(column)) : std::nullopt;
}

/// Whether the last row has, in some column, the sum of the rows above it.
bool has_a_sum(std::span<const Row* const> body, bool decimal_comma) {
  constexpr double kRounding = 0.01;
  const auto number_at = [&](const Row* row, size_t index) {
    if (index >= row->cells.size()) return 0.0;
    const Cell& cell = row->cells[index];
    const auto text = respell_number(trim(cell.text), decimal_comma && !cell.is_typed);
    return parse_decimal(text.value_or("")).value_or(0);
  };
  for (size_t index = 0; index < body.back()->cells.size(); ++index) {
    double sum = 0;
    for (const Row* row : body.first(body.size() - 1)) sum += number_at(row, index);
    const double last = number_at(body.back(), index);
    if (last != 0 && std::abs(sum - last) <= kRounding) return true;
  }
  return false;
}

/// Such a row would count everything twice. Its label alone could be a customer's name.
bool ends_in_totals(std::span<const Row* const> body) {
  if (body.size() < 2) return false;
  const std::string label =
      lower_case(trim(std::ranges::find_if(body.back()->cells, is_filled)->text));
  return (label.starts_with("total") || label.starts_with("grand total") ||
          label.starts_with("sum")) &&
         (has_a_sum(body, false) || has_a_sum(body, true));
}

check::TypedValue read_sheet(std::vector<Row> all, char separator, const Reading& reading) {
  for (Row& row : all) {
    while (!row.cells.empty() && !is_filled(row.cells.back())) row.cells.pop_back();
  }
  std::erase_if(all, [](const Row& row) { return row.cells.empty(); });
  const std::span<const Row> rows = from_header(all, reading.source);
  const Row& header = rows[0];
  const size_t width = header.cells.size();
  if (width > modules::kMostColumns || width * rows.size() > modules::kMostCells)
    throw std::runtime_error("it has more than 1,000 columns or 50,000,000 cells");
  std::vector<const Row*> body;
  for (const Row& row : rows.subspan(1)) {
    if (row.cells.size() > width) {
      refuse_line(row.line,
                  fmt::format("`{:.80}` is under no column's name in the header on line {}",
                              row.cells.back().text, header.line));
    }
    // Files that were joined, or printed in pages, repeat their header.
    if (width == 1 || !std::ranges::equal(row.cells, header.cells, {}, &Cell::text, &Cell::text))
      body.push_back(&row);
  }
  if (ends_in_totals(body)) body.pop_back();
  std::vector<TextColumn> columns;
  for (size_t index = 0; index < width; ++index) {
    std::optional<TextColumn> column = column_at(index, header, body);
    if (!column) continue;
    if (std::ranges::count(columns, column->name, &TextColumn::name) > 0)
      refuse_line(header.line, fmt::format("there are two columns named `{}`", column->name));
    columns.push_back(std::move(*column));
  }
  const TypedColumn records =
      as_records(read_columns(columns, reading.source, separator, reading.arena), body.size(),
                 reading.types, reading.arena);
  const NewWords list = allocate_list(reading.arena, body.size());
  std::ranges::copy(records.values, list.parts.begin());
  return {reading.types.list(records.field.type), list.word};
}

}  // namespace

check::TypedValue read_csv_file(std::string_view text, const Reading& reading) {
  // Excel's way to name the separator.
  const bool is_named = text.starts_with("sep=") && text.find_first_of("\r\n") == 5;
  const char separator = !reading.source.separator.empty() ? reading.source.separator[0]
                         : is_named                        ? text[4]
                                                           : find_separator(text);
  if (is_named) text.remove_prefix(5);
  if (text.ends_with('\x1a')) text.remove_suffix(1);
  LineCounter lines(text);
  std::vector<Row> rows;
  size_t count = 0;
  try {
    read_ragged_csv(text, separator, [&](std::span<const std::string> cells, size_t offset) {
      Row& row = rows.emplace_back(Row{lines.line_at(offset), std::vector<Cell>(cells.size())});
      count += cells.size();
      if (count > modules::kMostCells) refuse_line(row.line, "it has more than 50,000,000 cells");
      for (size_t i = 0; i < cells.size(); ++i) row.cells[i].text = cells[i];
    });
  } catch (const CsvError& error) {
    refuse_line(lines.line_at(error.offset), error.message);
  }
  return read_sheet(std::move(rows), separator, reading);
}

check::TypedValue read_xlsx_file(std::string_view bytes, const Reading& reading) {
  std::vector<Row> rows;
  module_entry<decltype(trawl_read_xlsx)>("trawl_xlsx.so", "trawl_read_xlsx")(
      bytes, reading.source.sheet, rows);
  for (Row& row : rows) {
    for (Cell& cell : row.cells) {
      if (!is_ascii(cell.text)) cell.text = decode_text(std::move(cell.text));
    }
  }
  return read_sheet(std::move(rows), ',', reading);
}

}  // namespace trawl::sources
