#include "engine/sets/notes.h"

#include <fmt/format.h>
#include <simdjson.h>

#include <algorithm>
#include <ranges>

#include "base/error.h"
#include "value/text_form.h"

namespace trawl::engine {

Notes Notes::from_json(std::string_view json) {
  thread_local simdjson::dom::parser parser;
  Notes notes;
  try {
    const simdjson::dom::object body = parser.parse(json.data(), json.size());
    for (const std::string_view tag : body["addedTags"]) notes.added_tags.emplace_back(tag);
    for (const std::string_view tag : body["removedTags"]) notes.removed_tags.emplace_back(tag);
    if (!body["location"].is_null()) notes.location = std::string_view(body["location"]);
    for (const auto [name, value] : simdjson::dom::object(body["attributes"]))
      notes.attributes.emplace(name, std::string_view(value));
  } catch (const simdjson::simdjson_error& error) {
    throw Error(Error::Kind::kInput,
                std::string("a record in the store's state file is damaged: ") + error.what());
  }
  return notes;
}

std::string Notes::to_json() const {
  const auto member = [](const auto& entry) {
    return json_string(entry.first) + ':' + json_string(entry.second);
  };
  return fmt::format(R"({{"addedTags":[{}],"removedTags":[{}],"location":{},"attributes":{{{}}}}})",
                     fmt::join(std::views::transform(added_tags, json_string), ","),
                     fmt::join(std::views::transform(removed_tags, json_string), ","),
                     location ? json_string(*location) : "null",
                     fmt::join(std::views::transform(attributes, member), ","));
}

void Notes::add_tag(const std::string& tag) {
  std::erase(removed_tags, tag);
  if (std::ranges::count(added_tags, tag) == 0) added_tags.push_back(tag);
}

void Notes::remove_tag(const std::string& tag) {
  std::erase(added_tags, tag);
  if (std::ranges::count(removed_tags, tag) == 0) removed_tags.push_back(tag);
}

std::vector<std::string> Notes::tags_given(std::vector<std::string> own) const {
  for (const std::string& tag : removed_tags) std::erase(own, tag);
  for (const std::string& tag : added_tags) {
    if (std::ranges::count(own, tag) == 0) own.push_back(tag);
  }
  return own;
}

}  // namespace trawl::engine
