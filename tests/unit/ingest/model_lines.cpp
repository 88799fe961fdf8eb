#include "model_lines.h"

#include <arpa/inet.h>
#include <fmt/core.h>

namespace trawl::ingest {
namespace {

std::string text(std::string_view value) { return std::string(value); }
std::string text(int64_t value) { return std::to_string(value); }
std::string text(const MacAddress& mac) { return fmt::format("{:012x}", mac.bits); }

std::string text(const IpAddress& address) {
  std::array<uint8_t, 16> bytes{};
  for (int i = 0; i < address.width() / 8; ++i) {
    bytes[i] = static_cast<uint8_t>(address.bits >> (address.width() - 8 * (i + 1)));
  }
  std::array<char, INET6_ADDRSTRLEN> out{};
  return inet_ntop(address.v6 ? AF_INET6 : AF_INET, bytes.data(), out.data(), out.size());
}

std::string text(const IpSubnet& subnet) {
  return text(subnet.address) + "/" + text(subnet.length);
}
std::string text(NumberRange range) { return text(range.first) + "-" + text(range.last); }

template <typename T>
std::string text(const std::vector<T>& items) {
  std::string joined;
  for (const T& item : items) joined += (joined.empty() ? "" : ",") + text(item);
  return joined;
}

std::string text(const NumberSet& set) { return set.empty() ? "none" : text(set.ranges()); }

template <typename T>
std::string text(const std::optional<T>& value) {
  return value ? text(*value) : "";
}

template <typename T>
std::string named(std::string_view name, const T& value) {
  return text(value).empty() ? "" : text(name) + "=" + text(value);
}

class Lines {
 public:
  template <typename... Values>
  void add(const std::string& subject, const Values&... values) {
    std::string line = subject;
    for (const std::string& word : {text(values)...}) line += word.empty() ? "" : " " + word;
    if (line != subject) all.push_back(line);
  }

  void interface(const Interface& port) {
    const Switchport switchport = port.switchport.value_or(Switchport());
    add(port.name, named("enabled", port.enabled), port.oper_status, named("vrf", port.vrf),
        port.addresses, named("shared", port.gateway_addresses), named("mtu", port.mtu), port.mac,
        port.duplex, named("speed", port.speed_mbps),
        named("tag", port.type == "IF_ROUTED_VLAN" ? std::nullopt : port.vlan), switchport.mode,
        named("access", switchport.access_vlan), named("native", switchport.native_vlan),
        named("voice", switchport.voice_vlan), named("vlans", switchport.trunk_vlans),
        named("in", port.aggregate), named("bundled", port.bundled),
        named("from", port.tunnel_source), named("to", port.tunnel_destination),
        named("description", port.description));
    for (const FhrpGroup& group : port.fhrp_groups) {
      add(group.protocol == FhrpGroup::Protocol::kHsrp ? "hsrp" : "vrrp", port.name, group.id,
          group.state, group.addresses);
    }
    for (const auto& [address, mac] : port.neighbors) add("arp", port.name, address, mac);
    for (const auto& peer : port.cdp)
      add("cdp", port.name, peer.device, peer.port, peer.capabilities);
    for (const auto& peer : port.lldp)
      add("lldp", port.name, peer.device, peer.port, peer.capabilities);
  }

  void routes(const std::string& vrf, RouteTable& table, bool v6) {
    const size_t before = all.size();
    const std::vector<const NextHop*> hops = table.hops();
    table.for_each(v6, [&](const IpSubnet& prefix, std::span<const uint32_t> numbers) {
      for (const uint32_t number : numbers) {
        const NextHop& hop = *hops[number];
        add(vrf, prefix, hop.protocol, hop.type, hop.address, hop.interface, named("vrf", hop.vrf),
            named("labels", hop.pushed_labels), named("weight", hop.weight));
      }
    });
    if (table.is_known(v6) && all.size() == before) add(vrf, v6 ? "no IPv6 routes" : "no routes");
  }

  void bgp(const std::string& vrf, const Bgp& process) {
    add("bgp " + vrf, named("as", process.as_number), named("id", process.router_id));
    for (const auto& [address, peer] : process.neighbors) {
      add("bgp " + vrf, address, peer.peer_as, peer.enabled ? peer.state : "disabled",
          named("id", peer.peer_router_id), named("up", peer.seconds_up),
          named("in", peer.received_prefixes), named("out", peer.advertised_prefixes),
          named("description", peer.description));
    }
  }

  std::vector<std::string> all;
};

}  // namespace

std::vector<std::string> model_lines(DeviceModel& model) {
  Lines lines;
  lines.add("system", model.os_version, model.model, named("up", model.uptime_seconds));
  for (const DevicePart& part : model.parts) {
    lines.add("part", part.name, part.type, part.part_id, part.serial_number);
  }
  for (const Interface& interface : model.interfaces) lines.interface(interface);
  for (const auto& [id, vlan] : model.vlans) lines.add("vlan", id, vlan.name, vlan.members);
  for (const MacTable::Entry& entry : model.mac_table.entries) {
    lines.add("mac", entry.address, entry.vlan, entry.is_static ? "static" : "",
              model.mac_table.port_lists[entry.ports], entry.is_tunnelled ? "VXLAN" : "");
  }
  for (const OspfNeighbor& peer : model.ospf_neighbors) {
    lines.add("ospf", peer.interface, peer.router_id, peer.address, peer.role,
              named("process", peer.process), named("area", peer.area));
  }
  std::vector<std::string> vrfs;
  for (auto& [name, vrf] : model.vrfs) {
    if (name != kDefaultVrf) vrfs.push_back(name);
    lines.routes(name, vrf.routes, false);
    lines.routes(name, vrf.routes, true);
    if (vrf.bgp) lines.bgp(name, *vrf.bgp);
  }
  lines.add("vrfs", vrfs);
  return lines.all;
}

}  // namespace trawl::ingest
