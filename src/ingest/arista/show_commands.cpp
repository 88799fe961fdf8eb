#include "ingest/arista/show_json.h"
#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show {
namespace {

Rules eos_version() {
  return {
      {kDetail, "^Arista <Networks |>{model}$"},
      {kDetail, "Serial number: {serial}"},
      {kDetail, "Software image version: {version}"},
      {kDetail, "Uptime: {uptime}"},
  };
}

Rules eos_inventory() {
  return {
      {kHeading, "System information{section=system}"},
      {kHeading, "System has {:number} power{section=slots}{type=Power}"},
      {kHeading, "System has {:number} card{section=slots}{type=Module}"},
      {kHeading, "System has {:number} fan{section=fans}{type=Fan}"},
      {kHeading, "System has {:number} ~transceiver{section=optics}{type=Transceiver}"},
      {kHeading, "System has{section=other}"},
      {kIgnored,
       "<--|Model |HW Version|Slot |Module |Port |Card |~Not <Present|Inserted>|{:token}$>"},
      {kDetail, "{revision:dotted} {serial}", "system"},
      {kEntry, "{part_id} {description}{name=Chassis}", "system"},
      {kEntry, "{name:token} {part_id} <{serial}|>", "slots"},
      {kEntry, "{name:token} {:number} {part_id} <{serial}|>", "fans"},
      {kEntry, "{name:token} {description} {part_id} {serial} {revision}$", "optics"},
      {kEntry, "{name:token} {description} {part_id} {serial}$", "optics"},
      {kIgnored, "~", "other"},
      {kUnread, "{:number} "},
  };
}

Rules eos_vrfs() {
  const std::string state = "<v4:|v6:|><no routing|routing|incomplete><; {:letters}|><,|> ";
  return {
      {kIgnored, "<<VRF|Vrf> <RD|Protocols>|Maximum|-->"},
      {kEntry, "{vrf} <\\<not set\\> |{:dotted}:{:number} |><ipv4,ipv6|ipv4|ipv6|IPv4|IPv6> " +
                   state + "&<{ports}|$>"},
      {kItem, "<" + state + "|><{ports}|$>"},
      {kUnread, "~ <ipv|IPv>"},
  };
}

Rules eos_lldp_summary() {
  return {
      {kColumns, "Port @Neighbor Device ID @Neighbor Port ID @TTL"},
      {kEntry, "{interface} {peer:token} {peer_port:token} {:number}$"},
      {kEntry, "{interface:cell}{peer:cell}{peer_port} {:number}$"},
      {kUnread, "{:port} "},
  };
}

Rules eos_lldp_detail() {
  return {
      {kEntry, "^Interface {interface} detected"},
      {kItem, "Neighbor ~, age "},
      {kDetail, "Port ID : {peer_port}"},
      {kDetail, "- System Name: {peer}"},
      {kDetail, "Enabled Capabilities: {capabilities}"},
  };
}

/// What follows the ports is a count of moves and a time.
Rules eos_mac_table() {
  return Rules{{kEntry, "{vlan} {mac} {type} {ports:port} {:number} "}} + cisco::mac_table();
}

}  // namespace

std::span<const Command> eos_commands() {
  using namespace arista;
  using namespace cisco;
  static constexpr auto kCommands = std::to_array<Command>({
      {"version detail?", kVersion, eos_version, version_json},
      {"inventory", kInventory, eos_inventory, inventory_json},
      {"vrf", kVrfs, eos_vrfs, vrfs_json},
      {"interfaces", kInterfaces, interfaces, interfaces_json},
      {"ip? ipv6? interfaces", kInterfaces, ip_interfaces},
      {"ip interfaces brief", kInterfaces, interface_brief},
      {"interfaces switchport", kInterfaces, switchports, interfaces_json},
      {"interfaces trunk", kInterfaces, trunks},
      {"interfaces description", kInterfaces, interface_descriptions, interfaces_json},
      {"interfaces status", kInterfaces, interface_status, interfaces_json},
      {"port channel summary", kInterfaces, aggregates},
      {"port channel dense", kInterfaces, aggregates},
      {"vrrp all? brief?", kVrrp, gateways, vrrp_json},
      {"vlan id? brief?", kVlans, vlans, vlans_json},
      {"lldp neighbors detail", kLldp, eos_lldp_detail, lldp_json},
      {"lldp neighbors", kLldp, eos_lldp_summary, lldp_json},
      {kBgpNeighborWords, kBgp, bgp_neighbors, bgp_json},
      {kBgpSummaryWords, kBgp, bgp_summary, bgp_json},
      {kOspfWords, kOspf, ospf_neighbors, ospf_json},
      {"ip? arp", kArp, arp, arp_json},
      {"ipv6 neighbors", kArp, arp, arp_json},
      {kMacWords, kMacTable, eos_mac_table, mac_json},
      {kRouteWords, kRoutes, routes, routes_json},
  });
  return kCommands;
}

}  // namespace trawl::ingest::show
