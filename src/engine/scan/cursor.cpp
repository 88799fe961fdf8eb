#include "engine/scan/cursor.h"

#include <fmt/core.h>
#include <simdjson.h>

#include "base/error.h"
#include "base/hash.h"
#include "value/text_form.h"

namespace trawl::engine {
namespace {

std::string members_of(const Cursor& cursor) {
  return fmt::format(
      R"("version":1,"done":{},"snapshot":{},"partitions":{},"query":{},"data":{},"begin":{},"end":{},"skip":{})",
      cursor.done, json_string(cursor.snapshot), json_string(cursor.partitions),
      json_string(cursor.query), json_string(cursor.data), cursor.begin, cursor.end, cursor.skip);
}

std::string check_of(const Cursor& cursor) {
  return fmt::format("{:016x}", hash_bytes(members_of(cursor)));
}

}  // namespace

Cursor Cursor::from_json(std::string_view json) {
  try {
    simdjson::dom::parser parser;
    const simdjson::dom::object object = parser.parse(json.data(), json.size());
    const auto text = [&](const char* name) { return std::string(std::string_view(object[name])); };
    const auto position = [&](const char* name) {
      return static_cast<uint32_t>(static_cast<uint64_t>(object[name]));
    };
    Cursor cursor{text("snapshot"),  text("partitions"), text("query"),  text("data"),
                  position("begin"), position("end"),    object["skip"], object["done"]};
    if (text("check") == check_of(cursor) && cursor.begin <= cursor.end) return cursor;
  } catch (const simdjson::simdjson_error&) {  // NOLINT(bugprone-empty-catch): refused below.
  }
  throw Error(Error::Kind::kUsage, "this is no cursor, or it has been changed");
}

std::string Cursor::to_json() const {
  return fmt::format(R"({{{},"check":"{}"}})", members_of(*this), check_of(*this));
}

}  // namespace trawl::engine
