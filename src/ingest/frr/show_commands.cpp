#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show {
namespace {

Rules frr_version() {
  return {
      {kDetail, "<FRRouting|Quagga> {version} <({hostname})|>"},
      {kDetail, "Uptime.~ {uptime}"},
      {kDetail, "Model.~ {model:text}"},
      {kDetail, "Serial Number.~ {serial}"},
  };
}

Rules frr_vrfs() {
  return {
      {kEntry, "vrf {vrf} <id {vrf_id}|inactive>"},
      {kIgnored, "netns-based"},
  };
}

Rules frr_interfaces() {
  return {
      {kEntry,
       "^Interface {interface:token} is <up{admin=up}<, line protocol is {oper}|>|"
       "down{admin=down}{oper=down}>"},
      {kDetail, "vrf: {vrf}"},
      {kDetail, "Description: {description}"},
      {kDetail, "index ~ mtu {mtu}<~ speed {speed:number}|>"},
      {kDetail, "HWaddr: {mac}"},
      {kDetail, "VLAN Id {vlan}"},
      {kItem, "inet<6|> {address:word}"},
  };
}

JsonScopes interfaces_json() {
  return {{"{interface}",
           "admin=administrativeStatus oper=operationalStatus vrf=vrfName description=description "
           "mtu=mtu speed=speed mac=hardwareAddress",
           {{"ipAddresses", "address=address"}}}};
}

Rules frr_vrrp() {
  return {
      {kEntry, "Virtual Router ID {group}"},
      {kDetail, "Interface {interface:name}$"},
      {kDetail, "Status (v4) {state}"},
      {kItem, ".~ {address}$"},
      {kEntry, "{interface:name} {group} {:number} {:number} {:number} {state}"},
  };
}

Rules cumulus_lldp() {
  return {
      {kIgnored, "<LocalPort|-->"},
      {kEntry, "{interface} {:token} {:token} {peer:token} {peer_port}"},
      {kUnread, "{:port} "},
  };
}

Rules cumulus_macs() {
  return {
      {kIgnored, "<VLAN |-->"},
      {kEntry, "<{vlan}|untagged> {:token} {ports:token} {mac}<~<static|permanent>{type=static}|>"},
      {kUnread, "~{:mac}"},
  };
}

JsonScopes bgp_neighbors_json() {
  constexpr std::string_view kNeighbor =
      "neighbor=bgpNeighborAddr inactive=!bgpState peer_as=remoteAs local_as=localAs "
      "peer_id=remoteRouterId router_id=localRouterId state=bgpState uptime=bgpTimerUpString "
      "description=nbrDesc address=hostLocal shut=adminShutDown";
  const JsonScopes families = {
      {"addressFamilyInfo/*", "received=acceptedPrefixCounter sent=sentPrefixCounter"}};
  // With `vrf all` the neighbours are one level deeper.
  return {{"{neighbor}", kNeighbor, families},
          {"*", "vrf=vrfName inactive=!vrfName", {{"{neighbor}", kNeighbor, families}}}};
}

JsonScopes bgp_summary_json() {
  constexpr std::string_view kProcess = "vrf=vrfName router_id=routerId process_as=as";
  const JsonScopes peers = {{"peers/{neighbor}",
                             "peer_as=remoteAs state=state uptime=peerUptime description=desc "
                             "received=pfxRcd received=prefixReceivedCount sent=pfxSnt"}};
  return {{".", kProcess, peers}, {"*", kProcess, peers}, {"*/*", kProcess, peers}};
}

JsonScopes ospf_json() {
  constexpr std::string_view kNeighbor =
      "state=nbrState state=state address=ifaceAddress address=address interface=ifaceName "
      "area=areaId";
  return {{"neighbors/{peer_id}", kNeighbor}, {"{vrf}/neighbors/{peer_id}", kNeighbor}};
}

Rules frr_routes() {
  const std::string vrf = "< (vrf {lookup_vrf})|>";
  const std::string hop =
      "<via {next_hop}" + vrf + "<, {interface:name}|>|is directly connected<, {interface:name}|>" +
      vrf + "|unreachable{action=drop}>" + vrf +
      "<< inactive| (recursive)>{inactive=yes}|><~label {labels:word}|><~weight {weight}|>";
  const std::string installed = "<*{installed=yes}|q|r|b|t|o|=|>";
  const Rules rules = {
      {kEntry, "^{code:letters}<[{:number}]|><\\>" + installed + "|< *{installed=yes}|" +
                   installed + ">{backup=yes}> {prefix} <[{:word}] |>&" + hop},
      {kItem, "_" + installed + " " + hop},
      // The default VRF has no heading in old versions.
      {kHeading, "Codes:{vrf=}{heading=}"},
      {kHeading, "<IPv4 unicast |IPv6 unicast |>VRF {vrf}:{heading=yes}"},
  };
  return rules + unread_addresses();
}

JsonScopes routes_json() {
  constexpr std::string_view kRoute =
      "prefix=prefix vrf=vrfName vrf_id=vrfId code=protocol backup=!selected inactive=!prefix";
  const JsonScopes hops = {{"nexthops",
                            "next_hop=ip interface=interfaceName lookup_vrf=vrf weight=weight "
                            "drop=unreachable labels=labels installed=fib inactive=recursive "
                            "inactive=!active"}};
  return {{"*", kRoute, hops}, {"{vrf}/*", kRoute, hops}};
}

}  // namespace

std::span<const Command> frr_commands() {
  using namespace cisco;
  static constexpr auto kCommands = std::to_array<Command>({
      {"version", kVersion, frr_version},
      {"system", kVersion, frr_version},
      {"vrf", kVrfs, frr_vrfs},
      {"interfaces", kInterfaces, frr_interfaces, interfaces_json},
      {"vrrp summary?", kVrrp, frr_vrrp},
      {"lldp", kLldp, cumulus_lldp},
      {kBgpNeighborWords, kBgp, bgp_neighbors, bgp_neighbors_json},
      {kBgpSummaryWords, kBgp, bgp_summary, bgp_summary_json},
      {kOspfWords, kOspf, ospf_neighbors, ospf_json},
      {"bridge macs", kMacTable, cumulus_macs},
      {kRouteWords, kRoutes, frr_routes, routes_json},
  });
  return kCommands;
}

}  // namespace trawl::ingest::show
