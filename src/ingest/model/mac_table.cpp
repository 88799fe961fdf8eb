#include "ingest/model/mac_table.h"

#include <algorithm>
#include <functional>
#include <set>
#include <span>
#include <tuple>

namespace trawl::ingest {
namespace {

auto key_of(const MacTable::Entry& entry) { return std::tie(entry.address.bits, entry.vlan); }

MacTable::Entry merge(std::span<const MacTable::Entry> repeats, MacTable& table) {
  MacTable::Entry merged = repeats.back();
  std::vector<std::string> ports;
  std::set<std::string_view> seen;
  for (const MacTable::Entry& entry : repeats) {
    merged.is_tunnelled = merged.is_tunnelled || entry.is_tunnelled;
    for (const std::string& port : table.port_lists[entry.ports]) {
      if (seen.insert(port).second) ports.push_back(port);
    }
  }
  if (ports != table.port_lists[merged.ports]) {
    merged.ports = table.port_lists.size();
    table.port_lists.push_back(std::move(ports));
  }
  return merged;
}

}  // namespace

void MacTable::settle() {
  const auto before = [](const Entry& a, const Entry& b) { return key_of(a) < key_of(b); };
  if (std::ranges::adjacent_find(entries, std::not_fn(before)) == entries.end()) return;
  std::ranges::stable_sort(entries, before);
  auto settled = entries.begin();
  for (auto first = entries.begin(), end = first; first != entries.end(); first = end) {
    while (end != entries.end() && key_of(*end) == key_of(*first)) ++end;
    *settled++ = end == first + 1 ? *first : merge({first, end}, *this);
  }
  entries.erase(settled, entries.end());
}

}  // namespace trawl::ingest
