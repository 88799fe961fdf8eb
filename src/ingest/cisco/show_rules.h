#pragma once

#include "ingest/show/commands.h"

// The forms of output that Cisco's systems print, and that EOS and FRR have in part taken over.

namespace trawl::ingest::show::cisco {

// show_platform.cpp
Rules version();
Rules inventory();

// show_interfaces.cpp
Rules interfaces();
Rules ip_interfaces();
Rules interface_brief();
Rules interface_status();
Rules interface_descriptions();
Rules aggregates();
Rules gateways();

// show_switching.cpp
Rules switchports();
Rules trunks();
Rules vlans();
Rules vrfs();
Rules mac_table();

// show_neighbors.cpp
Rules arp();
Rules cdp_summary();
Rules cdp_detail();
Rules lldp_summary();
Rules lldp_detail();

// show_routes.cpp
Rules routes();
Rules nxos_routes();

// show_protocols.cpp
Rules bgp_summary();
Rules bgp_neighbors();
Rules ospf_neighbors();

inline constexpr std::string_view kRouteWords =
    "ip? ipv6? route afi? all? safi? all? ipv4? ipv6? unicast? detail?";
inline constexpr std::string_view kBgpSummaryWords =
    "ip? ipv6? bgp all? ipv4? ipv6? vpnv4? vpnv6? l2vpn? evpn? unicast? all? summary";
inline constexpr std::string_view kBgpNeighborWords =
    "ip? ipv6? bgp all? ipv4? ipv6? vpnv4? vpnv6? l2vpn? evpn? unicast? all? neighbors detail?";
inline constexpr std::string_view kMacWords =
    "mac address? table? dynamic? static? vlan? interface?";
inline constexpr std::string_view kOspfWords = "ip? ospf neighbors all? detail?";

}  // namespace trawl::ingest::show::cisco
