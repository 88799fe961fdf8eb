#include "output/listing.h"

#include "base/error.h"

namespace trawl::output {

Listing::Listing(std::initializer_list<Column> columns) : columns_(columns.size()) {
  std::vector<Field> fields;
  for (const Column& column : columns) {
    fields.push_back({std::string(column.name), scalar_type(column.kind)});
  }
  row_type_ = types_.record(std::move(fields));
}

void Listing::add(std::initializer_list<Value> row) {
  expect(row.size() == columns_.size(), "a value for each column");
  auto column = columns_.begin();
  for (const Value& value : row) {
    const auto* text = std::get_if<std::string_view>(&value);
    const auto* whole = std::get_if<int64_t>(&value);
    column++->push_back(text != nullptr    ? make_bytes(arena_, *text)
                        : whole != nullptr ? make_integer(arena_, *whole)
                                           : make_float(std::get<double>(value)));
  }
}

void Listing::print(Format format, Destination destination) const {
  const std::unique_ptr<RowSink> sink = make_sink(format, std::move(destination));
  sink->begin(row_type_);
  if (const size_t rows = columns_[0].size(); rows > 0) {
    std::vector<Vector> vectors;
    vectors.reserve(columns_.size());
    for (const std::vector<Word>& words : columns_) vectors.push_back(Vector::flat(words.data()));
    ByteBuffer encoded;
    sink->encode({no_snapshot(), vectors, rows}, encoded);
    sink->write(encoded.view(), rows);
  }
  sink->finish();
}

std::string Listing::json() const {
  std::string text;
  print(Format::kJson, {[&](std::string_view bytes) { text += bytes; }});
  text.pop_back();
  return text;
}

}  // namespace trawl::output
