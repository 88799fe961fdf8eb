#include "server/api/fields.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <boost/json/parse.hpp>
#include <boost/json/serialize.hpp>

#include "base/blanks.h"
#include "base/decode_text.h"
#include "base/letter_case.h"
#include "server/http/message.h"
#include "server/rejection.h"

namespace trawl::server {
namespace {

std::string_view without_mark(std::string_view text) {
  return text.substr(text.starts_with(kUtf8Mark) ? kUtf8Mark.size() : 0);
}

[[noreturn]] void refuse_body(std::string_view reason) {
  throw Rejection(Rejection::kBadRequest, fmt::format("The body {}.", reason));
}

}  // namespace

json::value parse_object(std::string_view text) {
  if (trim(text).empty()) return json::object();
  json::parse_options options;
  options.max_depth = kDeepestJson;
  boost::system::error_code error;
  json::value value = json::parse(without_mark(text), error, {}, options);
  if (error == json::error::too_deep) {
    refuse_body(fmt::format("is nested more than {} deep", kDeepestJson));
  }
  if (error) refuse_body("is not JSON: " + error.message());
  if (!value.is_object()) refuse_body("is not a JSON object");
  return value;
}

// Boost.JSON before 1.83 may be off in the last bit of a number, which an argument must not be.
std::string member_json(const std::string& object, std::string_view name) {
  const std::string_view text = without_mark(object);
  simdjson::dom::parser parser;
  simdjson::dom::element member;
  if (const auto error = parser.parse(text.data(), text.size())[name].get(member)) {
    refuse_body(fmt::format("is not JSON: {}", simdjson::error_message(error)));
  }
  return simdjson::minify(member);
}

std::string to_json(const json::value& value) { return json::serialize(value); }

const json::value* Fields::find(std::string_view name) const {
  const json::value* value = object_ != nullptr ? object_->if_contains(name) : nullptr;
  return value != nullptr && !value->is_null() ? value : nullptr;
}

std::optional<std::string> Fields::text(std::string_view name) const {
  const json::value* value = find(name);
  if (value == nullptr) return std::nullopt;
  if (!value->is_string()) refuse(name, "a string");
  return std::string(value->get_string());
}

std::string Fields::required_text(std::string_view name) const {
  if (find(name) == nullptr) refuse(name, "given");
  return *text(name);
}

std::vector<std::string> Fields::texts(std::string_view name) const {
  const json::value* value = find(name);
  if (value == nullptr || !value->is_array()) refuse(name, "an array of strings");
  std::vector<std::string> all;
  for (const json::value& item : value->get_array()) {
    if (!item.is_string()) refuse(name, "an array of strings");
    all.emplace_back(item.get_string());
  }
  return all;
}

std::optional<std::string> Fields::scalar(std::string_view name) const {
  const json::value* value = find(name);
  if (value == nullptr || value->is_string() || value->is_structured()) return text(name);
  return value->is_double() ? fmt::format("{}", value->get_double()) : to_json(*value);
}

std::optional<size_t> Fields::choice(std::string_view name,
                                     std::initializer_list<std::string_view> names) const {
  const std::string given = text(name).value_or("");
  if (given.empty()) return std::nullopt;
  for (size_t index = 0; const std::string_view candidate : names) {
    if (equal_ignoring_case(given, candidate)) return index;
    ++index;
  }
  refuse(name, fmt::format("{}", fmt::join(names, " or ")));
}

std::optional<bool> Fields::flag(std::string_view name) const {
  const json::value* value = find(name);
  if (value == nullptr) return std::nullopt;
  if (!value->is_bool()) refuse(name, "true or false");
  return value->get_bool();
}

std::optional<int64_t> Fields::integer(std::string_view name, int64_t least, int64_t most) const {
  const json::value* value = find(name);
  if (value == nullptr) return std::nullopt;
  boost::system::error_code error;
  const auto number = value->to_number<int64_t>(error);
  if (!error && number >= least && number <= most) return number;
  refuse(name, most == INT64_MAX ? fmt::format("a whole number, at least {}", least)
                                 : fmt::format("a whole number from {} to {}", least, most));
}

std::optional<double> Fields::number(std::string_view name) const {
  const json::value* value = find(name);
  if (value == nullptr) return std::nullopt;
  boost::system::error_code error;
  const auto number = value->to_number<double>(error);
  if (error || number < 0 || !std::isfinite(number)) refuse(name, "a number, at least 0");
  return number;
}

Fields Fields::object(std::string_view name) const {
  const json::value* value = find(name);
  if (value == nullptr) return Fields(nullptr);
  if (!value->is_object()) refuse(name, "an object");
  return Fields(&value->get_object(), std::string(prefix_).append(name) + '.');
}

std::vector<Fields> Fields::objects(std::string_view name, size_t most) const {
  const json::value* value = find(name);
  if (value == nullptr) return {};
  if (!value->is_array()) return {object(name)};
  std::vector<Fields> all;
  for (const json::value& item : value->get_array()) {
    if (!item.is_object() || all.size() == most) {
      refuse(name, fmt::format("an array of at most {} objects", most));
    }
    all.emplace_back(&item.get_object(), fmt::format("{}{}[{}].", prefix_, name, all.size()));
  }
  return all;
}

void Fields::refuse_all_but(std::initializer_list<std::string_view> names) const {
  for (const auto& member : *object_) {
    if (std::ranges::count(names, std::string_view(member.key())) > 0) continue;
    refuse(member.key(), fmt::format("left out; the members are {}", fmt::join(names, ", ")));
  }
}

void Fields::refuse(std::string_view name, std::string_view wanted) const {
  throw Rejection(Rejection::kBadRequest, fmt::format("`{}{}` must be {}.", prefix_, name, wanted));
}

}  // namespace trawl::server
