#include "ingest/topology/outline.h"

#include <algorithm>

#include "base/hash.h"
#include "ingest/model/interface_layout.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest {
namespace {

uint64_t name_label(std::string_view name) { return hash_bytes(interface_key(name)); }
uint64_t description_label(std::string_view text) { return hash_combine(hash_bytes(text), 1); }
uint64_t mac_label(MacAddress mac) { return hash_combine(mac.bits, 2); }

Outline::Address address_of(const IpSubnet& subnet, const Interface& interface,
                            const DeviceModel& model) {
  Outline::Address address{.subnet = subnet,
                           .vrf = std::string(vrf_name(interface)),
                           .interface = interface.name,
                           .enabled = interface.enabled.value_or(true),
                           .ospf_process = interface.ospf_process,
                           .ospf_cost = interface.ospf_cost};
  if (const auto vrf = model.vrfs.find(address.vrf); vrf != model.vrfs.end() && vrf->second.bgp) {
    address.as_number = vrf->second.bgp->as_number;
    address.bgp_router_id = vrf->second.bgp->router_id;
  }
  return address;
}

const IpAddress& ip_of(const Outline::Address& address) { return address.subnet.address; }

}  // namespace

void Outline::add_port(const Interface& interface, std::string_view port) {
  if (ports_.empty() || ports_.back() != port) ports_.emplace_back(port);
  const uint32_t number = ports_.size() - 1;
  port_labels_.emplace_back(name_label(interface.name), number);
  if (interface.mac) port_labels_.emplace_back(mac_label(*interface.mac), number);
  if (!interface.description.empty()) {
    port_labels_.emplace_back(description_label(interface.description), number);
  }
  for (const auto* heard : {&interface.cdp, &interface.lldp}) {
    for (const DiscoveredNeighbor& neighbor : *heard) {
      sightings.push_back({std::string(port), neighbor.device, neighbor.port});
    }
  }
}

Outline::Outline(std::string device_name, const DeviceModel& model, bool with_cables)
    : name(std::move(device_name)), hostname(model.hostname), domain(model.domain) {
  size_t address_count = 0;
  for (const Interface& each : model.interfaces) address_count += each.addresses.size();
  addresses.reserve(address_count);
  for (const Interface& each : model.interfaces) {
    if (with_cables) add_port(each, place_of(model.interfaces, each).iface);
    for (const IpSubnet& subnet : each.addresses) {
      addresses.push_back(address_of(subnet, each, model));
    }
  }
  for (const auto& [vrf_name, vrf] : model.vrfs) {
    if (!vrf.bgp) continue;
    for (const auto& [address, neighbor] : vrf.bgp->neighbors) {
      bgp_peers.push_back({vrf_name, address, neighbor.peer_as});
    }
  }
  std::ranges::sort(port_labels_);
  const auto order = [](const Address& each) {
    return std::tie(ip_of(each), each.vrf, each.enabled, each.interface);
  };
  if (!std::ranges::is_sorted(addresses, {}, order)) std::ranges::sort(addresses, {}, order);
  const auto same = [](const Address& a, const Address& b) {
    return ip_of(a) == ip_of(b) && a.vrf == b.vrf && a.enabled == b.enabled;
  };
  addresses.erase(std::unique(addresses.begin(), addresses.end(), same), addresses.end());
  addresses.shrink_to_fit();
  ports_.shrink_to_fit();
  port_labels_.shrink_to_fit();
}

const std::string* Outline::find_port(std::string_view announced) const {
  const std::optional<MacAddress> mac = parse_mac_address(announced);
  for (const uint64_t label :
       {mac ? mac_label(*mac) : name_label(announced), description_label(announced)}) {
    const auto found = std::ranges::equal_range(port_labels_, label, {},
                                                [](const auto& each) { return each.first; });
    if (found.empty()) continue;
    const std::string& port = ports_[found.front().second];
    return port == ports_[found.back().second] ? &port : nullptr;
  }
  return nullptr;
}

bool Outline::owns(const IpAddress& address) const {
  return std::ranges::binary_search(addresses, address, {}, ip_of);
}

}  // namespace trawl::ingest
