#include "ingest/juniper/show_json.h"
#include "ingest/show/commands.h"

namespace trawl::ingest::show {
namespace {

Rules version() {
  return {
      {kDetail, "Hostname: {hostname}"},
      {kDetail, "Model: {model}"},
      {kDetail, "Junos: {version}"},
      {kDetail, "Serial Number: {serial}"},
      // Old releases give it only with their packages.
      {kDetail, "JUNOS <Base OS|~Software <Suite|Release>|Kernel Software>~[{version}]"},
  };
}

Rules uptime() { return {{kDetail, "System booted: ~({uptime} ago)"}}; }

Rules hardware() {
  return {
      {kColumns, "Item @Version @Part number @Serial number @<Description|FRU>"},
      {kIgnored, "<Hardware inventory|--|\\{|{:token}:$>"},
      {kEntry, "{name:cell}{revision:cell}{part_id:cell}{serial:cell}<{description}|>"},
  };
}

Rules instances() {
  return {
      {kEntry, "^{vrf}:$"},
      {kEntry, "^{vrf} <vrf|virtual-router|forwarding|non-forwarding>$"},
      {kIgnored, "Instance "},
      {kItem, "_{ports:port}$"},
  };
}

Rules interfaces() {
  return {
      {kEntry, "^Physical interface: {interface:word}, {admin:text}, Physical link is {oper}"},
      {kEntry, "Logical interface {interface:word}{section=unit}"},
      {kDetail, "Description: {description}"},
      {kDetail,
       "Flags: <~Disabled{admin=down}{oper=down}|~Down{oper=down}|Up{oper=up}|>"
       "~<VLAN-Tag [ 0x{:word}.{vlan}< 0x{:word}.{inner_vlan}|>|Encapsulation>",
       "unit"},
      {kDetail, "Protocol inet, MTU: {mtu}", "unit"},
      {kDetail, "Protocol aenet, AE bundle: {aggregate}", "unit"},
      {kItem, "Destination: {length:word}, Local: {address:word}", "unit"},
      {kItem, "Local: {address:word}{length=host}", "unit"},
      {kIgnored, "~", "unit"},
      {kDetail, "Current address: {mac}"},
      // These are spread over lines as the terminal's width has it.
      {kDetail,
       "<Link-level type|Type|Link-mode|Speed|MTU|MRU|LAN-PHY><~MTU: {mtu}|>"
       "<~Link-mode: {duplex}|: {duplex:letters}-duplex|><~Speed: {speed}|: {speed}|>"},
      {kDetail, "<Link type|Duplex> : {duplex}"},
  };
}

Rules terse() {
  const std::string address = "<{address} --\\>{length=host}|{address}>";
  const Rules rules = {
      {kIgnored, "Interface "},
      {kEntry,
       "^{interface:token} {admin} {oper} &<inet<6|> " + address + "|aenet --\\> {aggregate}|>"},
      {kItem, "_<inet<6|> |>" + address},
      {kIgnored, "_<iso|tnp>"},
  };
  return rules + unread_addresses();
}

Rules descriptions() {
  return {
      {kIgnored, "Interface "},
      {kEntry, "{interface:token} <<up{admin=up}|down{admin=down}> {oper} |>{description}"},
  };
}

Rules lacp() {
  return {
      {kHeading, "Aggregated interface: {aggregate}"},
      {kEntry, "{interface} {:token} <Fast|Slow|No> periodic {bundled}"},
  };
}

Rules vrrp() {
  return {
      {kIgnored, "Interface "},
      {kEntry, "^{interface} <up|down> {group} {state}"},
      {kItem, "_vip {address}"},
  };
}

Rules vlans() {
  return {
      {kHeading, "Routing instance{section=instances}"},
      {kHeading, "Name Tag{section=names}"},
      {kEntry, "^{:token} {name:token} <{vlan}|NA|None|none>", "instances"},
      {kEntry, "^{name:token} <{vlan}|$>", "names"},
      {kItem, "_{ports}"},
      {kUnread, "^{:token} {:token} "},
  };
}

Rules lldp() {
  return {
      {kColumns, "Local Interface ~@Port info @System Name"},
      {kEntry, "{interface} <- |{:port} |><{:mac}|{:address}> {peer_port:token} {peer:token}$"},
      {kEntry, "{interface}{:cell}{peer_port:cell}<{peer}|>"},
      {kUnread, "{:port} "},
  };
}

Rules bgp_summary() {
  const std::string counts = "{:number}/{received}/";
  const std::string state = "<Establ{state=Established}|" + counts +
                            "{state=Established}|"
                            "{state:letters}$>";
  const Rules rules = {
      {kEntry,
       "{neighbor}<%{:token}|> {peer_as} {:number} {:number} {:number} {:number} {uptime} " +
           state},
      {kItem, "_{table}: " + counts},
      {kWrapped, "{:address}$"},
      {kIgnored, "<Peer |Groups:|Table >"},
  };
  return rules + unread_addresses();
}

Rules bgp_neighbors() {
  return {
      {kEntry, "^Peer: {neighbor:token} AS {peer_as} Local: <{address}|>~AS {local_as}"},
      {kUnread, "^Peer: "},
      {kDetail, "Description: {description}"},
      {kDetail, "Group: ~Routing-Instance: {vrf}"},
      {kDetail, "Type: {type} State: {state}"},
      {kDetail, "Peer ID: {peer_id} Local ID: {router_id}"},
      {kItem, "Table {table} Bit"},
      {kDetail, "Received prefixes: {received}"},
      {kDetail, "Advertised prefixes: {sent}"},
  };
}

Rules ospf_neighbors() {
  const Rules rules = {
      {kHeading, "Instance: {vrf}"},
      {kEntry, "{address} {interface} {state} {peer_id:address}"},
      {kDetail, "Area {area}, ~DR {designated}, BDR {backup_designated}"},
      {kIgnored, "<Address |Topology |Neighbor->"},
  };
  return rules + unread_addresses();
}

Rules arp() {
  const Rules rules = {
      // The column of names is left out with `no-resolve`.
      {kEntry, "{mac} {address} <{interface} <none|permanent|[|$>|{:token} {interface}>"},
      {kEntry, "{address} {mac} {:letters} ~ {interface}"},
      {kIgnored, "<MAC Address|IPv6 Address|Total|{:address} none>"},
      {kWrapped, "{:address}$"},
  };
  return rules + unread_addresses();
}

Rules mac_table() {
  return {
      {kEntry, "{name:token} {mac} {type:token} <- |{:age} |>{ports:token}"},
      {kIgnored, "<MAC flags|Ethernet|Routing instance|Vlan MAC|VLAN MAC>"},
      {kUnread, "~{:mac}"},
  };
}

Rules routes() {
  const std::string entry =
      "<<*|+|#>|\\@{backup=yes}{installed=yes}|<-|>{inactive=yes}>[{code:word}/";
  return {
      {kItem, "_<\\> |><to {next_hop} |Local |>via {interface:word}<, <Push|Swap> {labels}|>"},
      // Labels and VPN prefixes come here too; the sink passes over their tables.
      {kHeading, "^{prefix:token} &" + entry},
      {kHeading, "^{table}: {:number} destinations{prefix=}{heading=yes}"},
      {kIgnored, "^\\{"},
      {kHeading, "^{prefix:token}$"},
      {kHeading, "^{:number}:{prefix=}"},
      {kEntry, "_" + entry},
      {kItem, "_to table {lookup_table}"},
      {kItem, "_{action:letters}$"},
      {kIgnored, "_<AS path|validation-state|Push|Swap|Pop>"},
      {kUnread, "~{:address}"},
  };
}

Rules routes_in_detail() {
  return {
      {kHeading, "^{table}: {:number} destinations{prefix=}{heading=yes}"},
      {kHeading, "^{prefix:token} <~ |>({:number} entr"},
      {kEntry, "_<*|{inactive=yes}>{code:word} Preference:"},
      {kDetail, "Next hop type: {action:letters}"},
      {kItem, "Next hop: <{next_hop} |>via {interface:word}"},
      {kItem, "Interface: {interface:word}"},
      {kItem, "Next table: {lookup_table}"},
  };
}

}  // namespace

std::span<const Command> junos_commands() {
  using namespace juniper;
  static constexpr auto kCommands = std::to_array<Command>({
      {"version brief? detail?", kVersion, version, version_json},
      {"system uptime", kVersion, uptime, uptime_json},
      {"chassis hardware detail?", kInventory, hardware, hardware_json},
      {"route instance detail? summary?", kVrfs, instances, instances_json},
      {"interfaces detail? extensive?", kInterfaces, interfaces, interfaces_json},
      {"interfaces terse", kInterfaces, terse, interfaces_json},
      {"interfaces descriptions", kInterfaces, descriptions, interfaces_json},
      {"lacp interfaces", kInterfaces, lacp},
      {"vrrp brief? summary?", kVrrp, vrrp},
      {"vlans brief?", kVlans, vlans, vlans_json},
      {"lldp neighbors", kLldp, lldp, lldp_json},
      {"bgp neighbor", kBgp, bgp_neighbors, bgp_json},
      {"bgp summary", kBgp, bgp_summary, bgp_json},
      {"ospf neighbor detail? extensive?", kOspf, ospf_neighbors, ospf_json},
      {"arp no? resolve?", kArp, arp, arp_json},
      {"ipv6 neighbors", kArp, arp, arp_json},
      {"ethernet switching table brief?", kMacTable, mac_table, mac_json},
      {"route table? active? path? all? brief? terse?", kRoutes, routes, routes_json},
      {"route table? active? path? all? detail? extensive?", kRoutes, routes_in_detail,
       routes_json},
  });
  return kCommands;
}

}  // namespace trawl::ingest::show
