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

}  // namespace

bool stops_in_mid_line(std::string_view config) {
  std::string_view rest = trim(config.substr(config.rfind('\n') + 1));
  if (rest.empty() || rest.starts_with('!') || rest.starts_with('#')) return false;
  std::string_view before;
  std::string_view last = take_token(rest);
  if (is_one_of(last, "no|default|delete|deactivate|activate|protect")) return false;
  while (!trim(rest).empty()) {
    if (is_one_of(last, "description|remark|name|banner|alias|location|contact")) return false;
    before = std::exchange(last, take_token(rest));
  }
  const bool is_value = (needs_value(before) && before != "set") ||
                        is_one_of(before, "peer-group|peer|user|username|password|secret|key");
  if (is_value) return false;
  constexpr size_t kShortestStart = 3;
  if (last.size() < kShortestStart && !before.empty() && before != "set") return false;
  return std::ranges::any_of(kNeedValues,
                             [&](std::string_view word) { return word.starts_with(last); });
}

}  // namespace trawl::ingest
