#include "output/table.h"

#include <algorithm>

#include "base/error.h"
#include "output/cell_text.h"
#include "value/text_form.h"

namespace trawl::output {

void Table::add(std::span<const Word> row) {
  expect(row.size() == columns_.size(), "a value for each column");
  for (size_t i = 0; i < row.size(); ++i) columns_[i].push_back(row[i]);
  ++size_;
}

void Table::add_columns(const Word* words, size_t rows) {
  for (std::vector<Word>& column : columns_) {
    column.insert(column.end(), words, words + rows);
    words += rows;
  }
  size_ += rows;
}

size_t Table::bytes() const {
  return columns_.empty() ? 0 : columns_.size() * columns_[0].capacity() * sizeof(Word);
}

void Table::print(Format format, Destination destination, size_t most_rows) const {
  const std::unique_ptr<RowSink> sink = make_sink(format, std::move(destination));
  sink->begin(row_type_);
  write_rows(*sink, 0, std::min(size_, most_rows));
  sink->finish();
}

void Table::write_rows(RowSink& sink, size_t first, size_t count) const {
  constexpr size_t kBatchRows = 1024;
  std::vector<Vector> vectors(columns_.size());
  ByteBuffer encoded;
  for (const size_t end = first + count; first < end; first += kBatchRows) {
    const size_t rows = std::min(kBatchRows, end - first);
    for (size_t i = 0; i < columns_.size(); ++i) vectors[i] = Vector::flat(&columns_[i][first]);
    encoded.clear();
    sink.encode({no_snapshot(), vectors, rows}, encoded);
    sink.write(encoded.view(), rows);
  }
}

std::string Table::text(size_t row, size_t column) const {
  ByteBuffer out;
  append_cell_text(no_snapshot(), fields()[column].type, at(row, column), out);
  return std::string(out.view());
}

std::string Table::text(size_t row) const {
  ByteBuffer out;
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (at(row, i) == kNull) continue;
    if (out.size() > 0) out.append(", ");
    out.append(fields()[i].name);
    out.append(": ");
    append_cell_text(no_snapshot(), fields()[i].type, at(row, i), out);
  }
  return std::string(out.view());
}

std::string Table::json(size_t row) const {
  ByteBuffer out;
  out.push_back('{');
  for (size_t i = 0; i < columns_.size(); ++i) {
    if (i > 0) out.push_back(',');
    append_json_string(fields()[i].name, out);
    out.push_back(':');
    append_json(no_snapshot(), fields()[i].type, at(row, i), out);
  }
  out.push_back('}');
  return std::string(out.view());
}

}  // namespace trawl::output
