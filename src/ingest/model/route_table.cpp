#include "ingest/model/route_table.h"

#include <algorithm>

#include "base/hash.h"

namespace trawl::ingest {

size_t RouteTable::HopHash::operator()(const NextHop& hop) const {
  const AddressBits bits = hop.address ? hop.address->bits : 0;
  uint64_t hash = hash_combine(hop.weight.value_or(0), static_cast<uint64_t>(bits >> 64));
  hash = hash_combine(hash, static_cast<uint64_t>(bits));
  for (const std::string* name : {&hop.interface, &hop.vrf}) {
    if (!name->empty()) hash = hash_combine(hash, hash_bytes(*name));
  }
  for (const int64_t label : hop.pushed_labels) hash = hash_combine(hash, label);
  return hash;
}

void RouteTable::add(const IpSubnet& prefix, const NextHop& hop, uint16_t source) {
  const auto [v6, bits] = prefix.first();
  mark_known(v6);
  entries_[v6 ? 1 : 0].push_back(
      {.high = static_cast<uint64_t>(bits >> 64),
       .low = static_cast<uint64_t>(bits),
       .length = static_cast<uint8_t>(prefix.length),
       .source = source,
       .hop = hop_numbers_.try_emplace(hop, hop_numbers_.size()).first->second});
}

std::vector<const NextHop*> RouteTable::hops() const {
  std::vector<const NextHop*> hops(hop_numbers_.size());
  for (const auto& [hop, number] : hop_numbers_) hops[number] = &hop;
  return hops;
}

void RouteTable::for_each(bool v6, const Visit& visit) {
  std::vector<Entry>& entries = entries_[v6 ? 1 : 0];
  if (!std::ranges::is_sorted(entries)) std::ranges::sort(entries);
  std::vector<uint32_t> hops;
  for (auto next = entries.begin(); next != entries.end();) {
    const Entry& first = *next;
    hops.clear();
    for (; next != entries.end() && next->low == first.low && next->high == first.high &&
           next->length == first.length;
         ++next) {
      const bool repeat = !hops.empty() && hops.back() == next->hop;
      if (next->source == first.source && !repeat) hops.push_back(next->hop);
    }
    visit({{v6, AddressBits{first.high} << 64 | first.low}, first.length}, hops);
  }
}

}  // namespace trawl::ingest
