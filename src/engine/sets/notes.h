#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace trawl::engine {

/// What people have said of a device or an endpoint. It is kept by name, and so outlasts snapshots.
struct Notes {
  std::vector<std::string> added_tags;
  std::vector<std::string> removed_tags;
  std::optional<std::string> location;
  std::map<std::string, std::string> attributes;

  /// Throws an Error of kind kInput unless `json` is what `to_json` gives.
  static Notes from_json(std::string_view json);
  std::string to_json() const;

  void add_tag(const std::string& tag);
  void remove_tag(const std::string& tag);

  /// A snapshot's own tags, without those removed, then those added.
  std::vector<std::string> tags_given(std::vector<std::string> own) const;

  friend bool operator==(const Notes&, const Notes&) = default;
};

}  // namespace trawl::engine
