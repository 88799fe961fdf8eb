#include "engine/update/update_request.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "base/error.h"
#include "value/text_form.h"

namespace trawl::engine {
namespace {

constexpr std::array<std::string_view, 6> kKindNames = {"set",    "increment", "append",
                                                        "remove", "touch",     "delete"};

std::vector<std::string> strings_in(simdjson::dom::element array) {
  std::vector<std::string> strings;
  for (const std::string_view item : array) strings.emplace_back(item);
  return strings;
}

Operation operation_in(simdjson::dom::object object) {
  const auto* kind = std::ranges::find(kKindNames, std::string_view(object["op"]));
  if (kind == kKindNames.end()) {
    throw Error(Error::Kind::kUsage,
                fmt::format("`op` must be one of {}", fmt::join(kKindNames, ", ")));
  }
  Operation operation{static_cast<Operation::Kind>(kind - kKindNames.begin())};
  for (const auto [name, value] : object) {
    if (name == "field") operation.field = std::string_view(value);
    if (name != "value" || value.is_null()) continue;
    operation.value =
        value.is_string() ? std::string(std::string_view(value)) : simdjson::minify(value);
  }
  return operation;
}

std::string json_of(const Operation& operation) {
  return fmt::format(
      R"({{"op":"{}","field":{},"value":{}}})", kKindNames.at(static_cast<size_t>(operation.kind)),
      json_string(operation.field), operation.value ? json_string(*operation.value) : "null");
}

}  // namespace

UpdateRequest UpdateRequest::from_json(std::string_view json) {
  UpdateRequest request;
  simdjson::dom::parser parser;
  std::string_view member = "the update";
  try {
    for (const auto [name, value] : simdjson::dom::object(parser.parse(json.data(), json.size()))) {
      member = name;
      if (value.is_null()) continue;
      if (name == "sets") request.sets = strings_in(value);
      if (name == "where") request.where = std::string_view(value);
      if (name == "keys") request.keys = strings_in(value);
      if (name == "lua") request.lua = std::string_view(value);
      if (name == "ttl") request.ttl = static_cast<int64_t>(value);
      if (name == "recordsPerSecond") request.records_per_second = value;
      if (name != "operations") continue;
      for (const simdjson::dom::object operation : value)
        request.operations.push_back(operation_in(operation));
    }
  } catch (const simdjson::simdjson_error& error) {
    throw Error(Error::Kind::kUsage, fmt::format("`{}` is malformed: {}", member,
                                                 simdjson::error_message(error.error())));
  }
  return request;
}

std::string UpdateRequest::to_json() const {
  return fmt::format(
      R"({{"sets":[{}],"where":{},"keys":[{}],"operations":[{}],"lua":{},"ttl":{},"recordsPerSecond":{}}})",
      fmt::join(std::views::transform(sets, json_string), ","), json_string(where),
      fmt::join(std::views::transform(keys, json_string), ","),
      fmt::join(std::views::transform(operations, json_of), ","), json_string(lua),
      ttl ? std::to_string(*ttl) : "null", records_per_second);
}

}  // namespace trawl::engine
