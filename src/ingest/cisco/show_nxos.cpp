#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show {
namespace {

JsonScopes version_json() {
  return {{".",
           "version=nxos_ver_str version=sys_ver_str version=kickstart_ver_str "
           "model=chassis_id hostname=host_name serial=proc_board_id days=kern_uptm_days "
           "hours=kern_uptm_hrs minutes=kern_uptm_mins uptime=kern_uptm_secs"}};
}

JsonScopes inventory_json() {
  return {{"TABLE_inv/ROW_inv",
           "name=name description=desc part_id=productid revision=vendorid serial=serialnum"}};
}

JsonScopes vrfs_json() {
  return {{"TABLE_vrf/ROW_vrf", "vrf=vrf_name"}, {"TABLE_if/ROW_if", "vrf=vrf_name ports=if_name"}};
}

JsonScopes interfaces_json() {
  return {{"TABLE_interface/ROW_interface",
           "interface=interface oper=state oper=svi_line_proto admin=admin_state "
           "admin=svi_admin_state description=desc description=svi_desc mac=eth_hw_addr "
           "mac=svi_mac mtu=eth_mtu mtu=svi_mtu kilobits=eth_bw duplex=eth_duplex speed=eth_speed "
           "mode=eth_mode aggregate=eth_bundle ports=eth_members address=eth_ip_addr "
           "address=svi_ip_addr length=eth_ip_mask length=svi_ip_mask"}};
}

JsonScopes switchports_json() {
  return {{"TABLE_interface/ROW_interface",
           "interface=interface mode=oper_mode access_vlan=access_vlan native_vlan=native_vlan "
           "trunk_vlans=trunk_vlans"}};
}

// Older releases list the interfaces' VRFs beside them, in the same order.
constexpr std::string_view kIpInterface =
    "interface=intf-name vrf=vrf-name-out vrf=#TABLE_vrf/ROW_vrf/vrf-name-out admin=admin-state "
    "oper=proto-state";

JsonScopes ipv4_interfaces_json() {
  return {{"TABLE_intf/ROW_intf",
           kIpInterface,
           {{".", "address=prefix length=masklen borrowed=?unnum-intf"},
            {"TABLE_secondary_address/ROW_secondary_address", "address=prefix1 length=masklen1"}}}};
}

JsonScopes ipv6_interfaces_json() {
  return {{"TABLE_intf/ROW_intf",
           kIpInterface,
           {{"TABLE_addr?/ROW_addr?/addr", "address=."},
            {"TABLE_sec_addr/ROW_sec_addr", "address=sec-prefix"}}}};
}

JsonScopes hsrp_json() {
  // A group of IPv6 has a `sh_vip` too, which means nothing.
  return {{"TABLE_grp_detail/ROW_grp_detail",
           "interface=sh_if_index group=sh_group_num state=sh_group_state type=sh_group_type",
           {{".", "address=sh_vip_v6 address=sh_vip"},
            {"TABLE_grp_vip_sec/ROW_grp_vip_sec", "address=sh_vip_sec"}}}};
}

JsonScopes vrrp_json() {
  return {{"TABLE_vrrp_group/ROW_vrrp_group",
           "interface=sh_if_index group=sh_group_id state=sh_group_state address=sh_vip_addr"}};
}

JsonScopes vlans_json() {
  constexpr std::string_view kRow =
      "vlan=vlanshowbr-vlanid-utf vlan=vlanshowbr-vlanid name=vlanshowbr-vlanname";
  return {
      {"TABLE_vlanbrief/ROW_vlanbrief", kRow, {{"vlanshowplist-ifidx", "ports=."}}},
      {"TABLE_vlanbriefxbrief/ROW_vlanbriefxbrief", kRow, {{"vlanshowplist-ifidx", "ports=."}}}};
}

JsonScopes cdp_json() {
  constexpr std::string_view kRow =
      "peer=device_id interface=intf_id peer_port=port_id capabilities=capability";
  return {{"TABLE_cdp_neighbor_brief_info/ROW_cdp_neighbor_brief_info", kRow},
          {"TABLE_cdp_neighbor_detail_info/ROW_cdp_neighbor_detail_info", kRow}};
}

JsonScopes lldp_json() {
  return {{"TABLE_nbor/ROW_nbor",
           "peer=chassis_id interface=l_port_id peer_port=port_id capabilities=enabled_capability"},
          {"TABLE_nbor_detail/ROW_nbor_detail",
           "peer=sys_name interface=l_port_id peer_port=port_id capabilities=enabled_capability"}};
}

JsonScopes bgp_summary_json() {
  return {{"TABLE_vrf/ROW_vrf",
           "vrf=vrf-name-out router_id=vrf-router-id process_as=vrf-local-as",
           {{"TABLE_af/ROW_af/TABLE_saf/ROW_saf/TABLE_neighbor/ROW_neighbor",
             "neighbor=neighborid peer_as=neighboras state=state uptime=time "
             "received=prefixreceived"}}}};
}

JsonScopes ospf_json() {
  return {{"TABLE_ctx/ROW_ctx",
           "process=ptag vrf=cname",
           {{"TABLE_nbr/ROW_nbr", "peer_id=rid state=state address=addr interface=intf"}}}};
}

JsonScopes arp_json() {
  // With `vrf all` there is one table, named "all".
  return {
      {"TABLE_vrf/ROW_vrf/TABLE_adj/ROW_adj", "address=ip-addr-out mac=mac interface=intf-out"}};
}

JsonScopes mac_json() {
  return {{"TABLE_mac_address/ROW_mac_address",
           "mac=disp_mac_addr vlan=disp_vlan type=disp_is_static type=disp_type ports=disp_port"}};
}

JsonScopes routes_json() {
  return {{"TABLE_vrf/ROW_vrf",
           "vrf=vrf-name-out heading='yes",
           {{"TABLE_addrf/ROW_addrf/TABLE_prefix/ROW_prefix",
             "prefix=ipprefix",
             {{"TABLE_path/ROW_path",
               "next_hop=ipnexthop next_hop=ipv6nexthop interface=ifname code=clientname "
               "inactive=!ubest"}}}}}};
}

Rules descriptions() {
  return {
      {kIgnored, "<Interface|Port> "},
      {kEntry, "{interface} <eth {:token} |>{description}"},
  };
}

}  // namespace

std::span<const Command> nxos_commands() {
  using namespace cisco;
  static constexpr auto kCommands = std::to_array<Command>({
      {"version", kVersion, version, version_json},
      {"inventory all?", kInventory, inventory, inventory_json},
      {"vrf all? detail? interface?", kVrfs, vrfs, vrfs_json},
      {"interfaces", kInterfaces, interfaces, interfaces_json},
      {"ip interfaces", kInterfaces, ip_interfaces, ipv4_interfaces_json},
      {"ipv6 interfaces", kInterfaces, ip_interfaces, ipv6_interfaces_json},
      {"ip interfaces brief", kInterfaces, interface_brief},
      {"interfaces switchport", kInterfaces, switchports, switchports_json},
      {"interfaces trunk", kInterfaces, trunks},
      {"interfaces description", kInterfaces, descriptions},
      {"interfaces status", kInterfaces, interface_status},
      {"port channel summary", kInterfaces, aggregates},
      {"hsrp all? brief? detail?", kHsrp, gateways, hsrp_json},
      {"vrrp detail?", kVrrp, gateways, vrrp_json},
      {"vlan id? brief?", kVlans, vlans, vlans_json},
      {"cdp neighbors detail", kCdp, cdp_detail, cdp_json},
      {"cdp neighbors", kCdp, cdp_summary, cdp_json},
      {"lldp neighbors detail", kLldp, lldp_detail, lldp_json},
      {"lldp neighbors", kLldp, lldp_summary, lldp_json},
      {kBgpNeighborWords, kBgp, bgp_neighbors},
      {kBgpSummaryWords, kBgp, bgp_summary, bgp_summary_json},
      {kOspfWords, kOspf, ospf_neighbors, ospf_json},
      {"ip arp", kArp, arp, arp_json},
      {"ipv6 neighbors", kArp, arp},
      {kMacWords, kMacTable, mac_table, mac_json},
      {kRouteWords, kRoutes, nxos_routes, routes_json},
  });
  return kCommands;
}

}  // namespace trawl::ingest::show
