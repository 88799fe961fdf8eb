#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show {

std::span<const Command> ios_commands() {
  using namespace cisco;
  static constexpr auto kCommands = std::to_array<Command>({
      {"version brief?", kVersion, version},
      {"inventory all? chassis?", kInventory, inventory},
      {"ip? vrf all? brief? detail? interfaces?", kVrfs, vrfs},
      {"interfaces detail?", kInterfaces, interfaces},
      {"ip? ipv4? ipv6? interfaces", kInterfaces, ip_interfaces},
      {"ip interfaces brief", kInterfaces, interface_brief},
      {"ipv4 interfaces brief", kInterfaces, interface_brief},
      {"interfaces switchport", kInterfaces, switchports},
      {"interfaces trunk", kInterfaces, trunks},
      {"interfaces description", kInterfaces, interface_descriptions},
      {"interfaces status", kInterfaces, interface_status},
      {"etherchannel summary", kInterfaces, aggregates},
      {"bundle", kInterfaces, aggregates},
      {"standby vlan? all? brief?", kHsrp, gateways},
      {"hsrp brief? detail?", kHsrp, gateways},
      {"vrrp all? brief? detail?", kVrrp, gateways},
      {"vlan switch? id? brief?", kVlans, vlans},
      {"cdp neighbors detail", kCdp, cdp_detail},
      {"cdp neighbors", kCdp, cdp_summary},
      {"lldp neighbors detail", kLldp, lldp_detail},
      {"lldp neighbors", kLldp, lldp_summary},
      {kBgpNeighborWords, kBgp, bgp_neighbors},
      {kBgpSummaryWords, kBgp, bgp_summary},
      {kOspfWords, kOspf, ospf_neighbors},
      {"ip? arp", kArp, arp},
      {"ipv6 neighbors", kArp, arp},
      {kMacWords, kMacTable, mac_table},
      {kRouteWords, kRoutes, routes},
  });
  return kCommands;
}

}  // namespace trawl::ingest::show
