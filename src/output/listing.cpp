#include "output/listing.h"

namespace trawl::output {

Listing::Listing(std::initializer_list<Column> columns) {
  std::vector<Field> fields;
  for (const Column& column : columns) {
    fields.push_back({std::string(column.name), scalar_type(column.kind)});
  }
  table_ = Table(types_.record(std::move(fields)));
}

void Listing::add(std::initializer_list<Value> row) {
  std::vector<Word> words;
  for (const Value& value : row) {
    const auto* text = std::get_if<std::string_view>(&value);
    const auto* whole = std::get_if<int64_t>(&value);
    words.push_back(text != nullptr    ? make_bytes(arena_, *text)
                    : whole != nullptr ? make_integer(arena_, *whole)
                                       : make_float(std::get<double>(value)));
  }
  table_.add(words);
}

std::string Listing::json() const {
  std::string text;
  print(Format::kJson, {[&](std::string_view bytes) { text += bytes; }});
  text.pop_back();
  return text;
}

}  // namespace trawl::output
