#include "ingest/json_line.h"

#include <simdjson.h>

#include <algorithm>

namespace trawl::ingest {

uint64_t json_line_of(std::string_view json, std::string_view path) {
  const simdjson::padded_string text(json);
  if (simdjson::dom::parser whole; whole.parse(text).error() != simdjson::SUCCESS) return 0;

  std::string pointer = "/";
  for (const char c : path) {
    if (c != ']') pointer += c == '.' || c == '[' ? '/' : c;
  }
  simdjson::ondemand::parser parser;
  for (; pointer.size() > 1; pointer.resize(pointer.rfind('/'))) {
    auto document = parser.iterate(text);
    std::string_view token;
    if (document.at_pointer(pointer).raw_json_token().get(token) == simdjson::SUCCESS) {
      return 1 + std::count(text.data(), token.begin(), '\n');
    }
  }
  return 1;
}

}  // namespace trawl::ingest
