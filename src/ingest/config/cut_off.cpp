#include "ingest/config/cut_off.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/blanks.h"
#include "ingest/config/words.h"

namespace trawl::ingest {
namespace {

constexpr auto kNeedValues = std::to_array<std::string_view>({"access-list",
                                                              "address",
                                                              "address-family",
                                                              "community",
                                                              "description",
                                                              "family",
                                                              "group",
                                                              "hostname",
                                                              "host-name",
                                                              "interface",
                                                              "interfaces",
                                                              "members",
                                                              "neighbor",
                                                              "next-hop",
                                                              "peer-as",
                                                              "prefix-list",
                                                              "protocols",
                                                              "remote-as",
                                                              "route",
                                                              "route-map",
                                                              "router",
                                                              "routing-instances",
                                                              "routing-options",
                                                              "set",
                                                              "unit",
                                                              "update-source",
                                                              "vlan-id",
                                                              "vlans"});

bool needs_value(std::string_view word) {
  return std::ranges::find(kNeedValues, word) != kNeedValues.end();
}

/// Not `access` of `access-list`, which is a word of its own.
bool starts_keyword(std::string_view start) {
  return std::ranges::any_of(kNeedValues, [&](std::string_view word) {
    return word.starts_with(start) && !word.substr(start.size()).starts_with('-');
  });
}

}  // namespace

bool stops_in_mid_line(std::string_view config) {
  std::string_view rest = trim(config.substr(config.rfind('\n') + 1));
  if (rest.empty() || rest.starts_with('!') || rest.starts_with('#')) return false;
  const std::string_view first = take_token(rest);
  if (is_one_of(first, "no|default|delete|deactivate|activate|protect")) return false;
  std::string_view before;
  std::string_view last = first;
  for (size_t words = 1; !rest.empty(); ++words) {
    // Further on in a line of IOS, the same words are mostly options that need nothing.
    constexpr size_t kMostWords = 3;
    if (words == kMostWords && first != "set") return false;
    if (is_one_of(last, "description|remark|name|banner|alias|location|contact")) return false;
    before = std::exchange(last, take_token(rest));
  }
  if (before.empty() || before == "set") return starts_keyword(last);
  constexpr size_t kShortestStart = 3;
  const bool is_value =
      needs_value(before) ||
      is_one_of(before, "peer-group|peer|user|username|password|secret|key|source-nat|feature");
  return !is_value && last.size() >= kShortestStart && starts_keyword(last);
}

}  // namespace trawl::ingest
