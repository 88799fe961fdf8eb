#include "ingest/config/bgp_peers.h"

namespace trawl::ingest {
namespace {

/// A neighbour inherits from at most so many groups, which also ends a cycle.
constexpr size_t kMostAncestors = 32;

void inherit(PeerSettings& heir, const PeerSettings& parent) {
  if (!heir.peer_as && heir.peer_type.empty()) heir.peer_type = parent.peer_type;
  if (!heir.peer_as) heir.peer_as = parent.peer_as;
  if (!heir.local_as) heir.local_as = parent.local_as;
  if (!heir.enabled) heir.enabled = parent.enabled;
  if (heir.description.empty()) heir.description = parent.description;
  if (heir.update_source.empty()) heir.update_source = parent.update_source;
  if (!heir.local_address) heir.local_address = parent.local_address;
}

}  // namespace

PeerSettings& BgpPeers::group(std::string_view vrf, std::string_view name) {
  return vrfs_[std::string(vrf)].groups[std::string(name)];
}

PeerSettings& BgpPeers::neighbor(std::string_view vrf, const IpAddress& address) {
  return vrfs_[std::string(vrf)].neighbors[address];
}

const PeerSettings* BgpPeers::find_group(const Peers& own, std::string_view name) {
  const auto found = own.groups.find(name);
  return found == own.groups.end() ? nullptr : &found->second;
}

PeerSettings BgpPeers::inherited(const Peers& own, PeerSettings settings) const {
  const auto shared = vrfs_.find(kDefaultVrf);
  std::vector<std::string_view> pending(settings.parents.rbegin(), settings.parents.rend());
  for (size_t count = 0; !pending.empty() && count < kMostAncestors; ++count) {
    const PeerSettings* parent = find_group(own, pending.back());
    if (parent == nullptr && shared != vrfs_.end()) {
      parent = find_group(shared->second, pending.back());
    }
    pending.pop_back();
    if (parent == nullptr) continue;
    inherit(settings, *parent);
    pending.insert(pending.end(), parent->parents.rbegin(), parent->parents.rend());
  }
  inherit(settings, own.defaults);
  if (own.defaults.enabled == false) settings.enabled = false;
  return settings;
}

void BgpPeers::add_to(DeviceModel& model) const {
  for (const auto& [vrf, peers] : vrfs_) {
    for (const auto& [address, own] : peers.neighbors) {
      Bgp& bgp = model.vrf(vrf).bgp_process();
      PeerSettings all = inherited(peers, own);
      if (!all.peer_as && all.peer_type == "INTERNAL") {
        all.peer_as = all.local_as ? all.local_as : bgp.as_number;
      }
      bgp.neighbors[address] = {.lines = std::move(all.lines),
                                .enabled = all.enabled.value_or(true),
                                .description = std::move(all.description),
                                .peer_as = all.peer_as,
                                .local_as = all.local_as,
                                .peer_type = all.peer_type,
                                .local_address = all.local_address,
                                .update_source = std::move(all.update_source)};
    }
  }
}

std::optional<IpAddress> parse_peer_address(std::string_view text) {
  return parse_ip_address(text.substr(0, text.find('%')));
}

}  // namespace trawl::ingest
