#include "ingest/topology/topology.h"

#include <algorithm>

namespace trawl::ingest {
namespace {

/// Among more owners of one address than this, none is chosen.
constexpr size_t kMostOwners = 64;

// What speaks for one owner of an address over another. Each outweighs all those before it.
constexpr int kSameVrfName = 1;
constexpr int kCabled = 2;
constexpr int kEnabled = 4;
constexpr int kExpectedAs = 8;
constexpr int kPeersBack = 16;
constexpr int kExpectsOurAs = 32;
constexpr int kExpectedRouterId = 64;

}  // namespace

bool has_peers(const DeviceModel& model) {
  return !model.ospf_neighbors.empty() || std::ranges::any_of(model.vrfs, [](const auto& each) {
    return each.second.bgp && !each.second.bgp->neighbors.empty();
  });
}

Topology::Topology(std::vector<Outline> devices)
    : devices_(std::move(devices)), cables_(find_cables(devices_)) {
  for (uint32_t i = 0; i < devices_.size(); ++i) {
    for (const Outline::Address& address : devices_[i].addresses) owners_.push_back({&address, i});
  }
  std::ranges::sort(owners_, {}, [](const Owner& owner) {
    return std::tie(owner.address->subnet.address, owner.address->as_number);
  });
}

std::span<const Topology::Owner> Topology::owners_of(const IpAddress& address) const {
  return std::ranges::equal_range(owners_, address, {},
                                  [](const Owner& owner) { return owner.address->subnet.address; });
}

const Topology::Owner* Topology::best_of(std::span<const Owner> owners, const Score& score) {
  if (owners.size() > kMostOwners) return nullptr;
  const Owner* best = nullptr;
  int best_score = -1;
  for (const Owner& owner : owners) {
    const int own = score(owner);
    if (own >= best_score) best = own > best_score ? &owner : nullptr;
    best_score = std::max(best_score, own);
  }
  return best;
}

int Topology::likelihood(size_t device, std::string_view vrf, const Owner& owner) const {
  const bool same_name = owner.address->vrf == vrf;
  if (owner.device == device && same_name) return INT16_MIN;
  const bool cabled =
      std::ranges::binary_search(cables_[device], owner.device, {}, &Cable::far_device);
  return (same_name ? kSameVrfName : 0) + (cabled ? kCabled : 0) +
         (owner.address->enabled ? kEnabled : 0);
}

const Outline::BgpPeer* Topology::session_back(const Owner& owner, const Outline& device) const {
  using Peer = Outline::BgpPeer;
  const auto peers = std::ranges::equal_range(devices_[owner.device].bgp_peers, owner.address->vrf,
                                              {}, &Peer::vrf);
  // Either list may be long, so the shorter one is walked.
  if (peers.size() <= device.addresses.size()) {
    const auto found =
        std::ranges::find_if(peers, [&](const Peer& peer) { return device.owns(peer.address); });
    return found == peers.end() ? nullptr : &*found;
  }
  for (const Outline::Address& own : device.addresses) {
    const auto found = std::ranges::equal_range(peers, own.subnet.address, {}, &Peer::address);
    if (!found.empty()) return &found.front();
  }
  return nullptr;
}

void Topology::connect_bgp(size_t device, std::string_view vrf, const Bgp& bgp,
                           const IpAddress& address, BgpNeighbor& neighbor) const {
  const std::optional<int64_t> own_as = neighbor.local_as ? neighbor.local_as : bgp.as_number;
  std::span<const Owner> owners = owners_of(address);
  if (owners.size() > kMostOwners) {
    owners = std::ranges::equal_range(owners, neighbor.peer_as, {},
                                      [](const Owner& owner) { return owner.address->as_number; });
  }
  const Owner* peer = best_of(owners, [&](const Owner& owner) {
    int score = likelihood(device, vrf, owner);
    if (owners.size() == 1) return score;
    const Outline::Address& owned = *owner.address;
    if (neighbor.peer_as && owned.as_number == neighbor.peer_as) score += kExpectedAs;
    if (const Outline::BgpPeer* back = session_back(owner, devices_[device])) {
      score += kPeersBack + (own_as && back->as_number == own_as ? kExpectsOurAs : 0);
    }
    if (owned.bgp_router_id && owned.bgp_router_id == neighbor.peer_router_id) {
      score += kExpectedRouterId;
    }
    return score;
  });
  if (peer == nullptr) return;
  neighbor.peer_device = devices_[peer->device].name;
  neighbor.peer_vrf = peer->address->vrf;
}

void Topology::connect_ospf(size_t device, const DeviceModel& model, OspfNeighbor& neighbor) const {
  if (!neighbor.address) return;
  const Interface* local = model.interfaces.find(neighbor.interface);
  const std::string_view vrf = local != nullptr ? vrf_name(*local) : kDefaultVrf;
  const Owner* peer = best_of(owners_of(*neighbor.address), [&](const Owner& owner) {
    const bool has_id = devices_[owner.device].owns(neighbor.router_id);
    return likelihood(device, vrf, owner) + (has_id ? kExpectedRouterId : 0);
  });
  if (peer == nullptr) return;
  neighbor.peer = {devices_[peer->device].name, peer->address->interface,
                   peer->address->ospf_process, peer->address->ospf_cost};
}

void Topology::connect(size_t device, DeviceModel& model) const {
  for (const Cable& cable : cables_[device]) {
    model.interfaces[cable.port].links.push_back({devices_[cable.far_device].name, cable.far_port});
  }
  for (auto& [name, vrf] : model.vrfs) {
    if (!vrf.bgp) continue;
    for (auto& [address, neighbor] : vrf.bgp->neighbors) {
      connect_bgp(device, name, *vrf.bgp, address, neighbor);
    }
  }
  for (OspfNeighbor& neighbor : model.ospf_neighbors) connect_ospf(device, model, neighbor);
}

}  // namespace trawl::ingest
