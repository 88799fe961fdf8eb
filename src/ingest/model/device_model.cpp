#include "ingest/model/device_model.h"

#include <algorithm>

#include <functional>
#include "base/number_text.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest {
namespace {

/// The configuration's spelling is the name; without one, the longest.
void learn_spelling(Interface& interface, std::string_view spelling) {
  std::vector<std::string>& others = interface.other_spellings;
  if (spelling == interface.name || std::ranges::count(others, spelling) > 0) return;
  others.emplace_back(spelling);
  const bool fuller =
      spelling.size() > interface.name.size() && spelling.find(' ') == spelling.npos;
  if (fuller && interface.lines.empty()) std::swap(interface.name, others.back());
}

}  // namespace

FhrpGroup& Interface::fhrp_group(FhrpGroup::Protocol protocol, bool v6, int64_t id) {
  for (FhrpGroup& group : fhrp_groups) {
    if (group.protocol == protocol && group.v6 == v6 && group.id == id) return group;
  }
  return fhrp_groups.emplace_back(FhrpGroup{.protocol = protocol, .v6 = v6, .id = id});
}

Interface& Interfaces::operator[](std::string_view name) {
  // Statements about one port and its unit come in a row.
  for (size_t back = 1; back <= std::min<size_t>(2, all_.size()); ++back) {
    if (Interface& recent = all_[all_.size() - back]; recent.name == name) return recent;
  }
  std::string key = interface_key(name);
  if (const auto found = by_key_.find(key); found != by_key_.end()) {
    learn_spelling(all_[found->second], name);
    return all_[found->second];
  }
  // Only one level, so that no name can make this recurse without bound.
  const std::string_view parent = parent_name(name);
  if (!parent.empty() && parent_name(parent).empty()) (*this)[parent];
  by_key_.emplace(std::move(key), all_.size());
  Interface& added = all_.emplace_back();
  added.name = name;
  added.type = type_from_name(name);
  if (added.type == "IF_ROUTED_VLAN" && parent.empty()) {
    added.vlan = parse_integer(trailing_number(name));
  }
  return added;
}

const Interface* Interfaces::find(std::string_view name) const {
  const auto found = by_key_.find(interface_key(name));
  return found == by_key_.end() ? nullptr : &all_[found->second];
}

Interface* Interfaces::find(std::string_view name) {
  return const_cast<Interface*>(std::as_const(*this).find(name));
}

void DeviceModel::settle_tables() {
  mac_table.settle();
  for (Interface& interface : interfaces) {
    std::vector<ArpEntry>& entries = interface.neighbors;
    const auto before = [](const ArpEntry& a, const ArpEntry& b) { return a.address < b.address; };
    if (std::ranges::adjacent_find(entries, std::not_fn(before)) == entries.end()) continue;
    std::ranges::stable_sort(entries, before);
    entries.erase(std::ranges::unique(entries, {}, &ArpEntry::address).begin(), entries.end());
  }
}

Vrf& DeviceModel::vrf(std::string_view name) {
  if (name.empty()) name = kDefaultVrf;
  const auto found = vrfs.find(name);
  return found != vrfs.end() ? found->second : vrfs[std::string(name)];
}

}  // namespace trawl::ingest
