#include "ingest/juniper/show_json.h"

namespace trawl::ingest::show::juniper {
namespace {

/// A chassis of several members wraps each one's answer.
JsonScopes of_each_member(JsonScope scope) {
  return {scope, {"multi-routing-engine-results/multi-routing-engine-item", "", {scope}}};
}

}  // namespace

JsonScopes version_json() {
  return of_each_member(
      {"software-information", "version=junos-version model=product-model hostname=host-name"});
}

JsonScopes uptime_json() {
  return of_each_member({"system-uptime-information/system-booted-time", "uptime=time-length"});
}

JsonScopes hardware_json() {
  // The scope `.` makes a row of a part that has others within it.
  const auto part = [](std::string_view path, std::string_view depth, JsonScopes within) {
    within.insert(within.begin(), {".", depth});
    return JsonScope{path,
                     "name=name part_id=part-number part_id='N/A serial=serial-number serial='N/A "
                     "revision=version revision='N/A description=description description='N/A",
                     std::move(within)};
  };
  const JsonScope innermost = part("chassis-sub-sub-sub-module", "depth='3", {});
  const JsonScope inner = part("chassis-sub-sub-module", "depth='2", {innermost});
  const JsonScope outer = part("chassis-sub-module", "depth='1", {inner});
  const JsonScope module = part("chassis-module", "depth='0", {outer});
  return of_each_member(part("chassis-inventory/chassis", "depth='0", {module}));
}

JsonScopes instances_json() {
  return {{"instance-information/instance-core",
           "vrf=instance-name",
           {{"instance-interface", "ports=interface-name"}}}};
}

JsonScopes interfaces_json() {
  const JsonScopes families = {
      {"address-family",
       "aggregate=ae-bundle-name",
       {{"interface-address", "address=ifa-local length=ifa-destination length='host"}}}};
  return {
      {"interface-information/physical-interface",
       "interface=name admin=admin-status oper=oper-status description=description mtu=mtu "
       "speed=speed duplex=duplex duplex=link-mode duplex=link-type mac=current-physical-address"},
      {"interface-information/physical-interface?/logical-interface",
       "interface=name admin=admin-status oper=oper-status description=description "
       "up=?if-config-flags/iff-up down=?if-config-flags/iff-device-down "
       "down=?if-config-flags/iff-down down=?if-config-flags/iff-hardware-down",
       families},
  };
}

JsonScopes vlans_json() {
  return {{"l2ng-l2ald-vlan-instance-information/l2ng-l2ald-vlan-instance-group",
           "name=l2ng-l2rtb-vlan-name vlan=l2ng-l2rtb-vlan-tag",
           {{"l2ng-l2rtb-vlan-member", "ports=l2ng-l2rtb-vlan-member-interface"}}}};
}

JsonScopes lldp_json() {
  return {{"lldp-neighbors-information/lldp-neighbor-information",
           "interface=lldp-local-port-id interface=lldp-local-interface "
           "peer=lldp-remote-system-name peer_port=lldp-remote-port-id "
           "peer_port=lldp-remote-port-description"}};
}

JsonScopes bgp_json() {
  return {
      {"bgp-information/bgp-peer",
       "neighbor=peer-address peer_as=peer-as local_as=local-as vrf=peer-cfg-rti "
       "peer_id=peer-id router_id=local-id address=local-address type=peer-type "
       "state=peer-state uptime=elapsed-time description=description",
       {{"bgp-rib", "table=name received=received-prefix-count sent=advertised-prefix-count"}}}};
}

JsonScopes ospf_json() {
  constexpr std::string_view kNeighbor =
      "peer_id=neighbor-id address=neighbor-address interface=interface-name "
      "state=ospf-neighbor-state area=ospf-area designated=dr-address "
      "backup_designated=bdr-address";
  return {{"ospf-neighbor-information/ospf-neighbor", kNeighbor},
          {"ospf-neighbor-information-all/ospf-instance-neighbor",
           "vrf=ospf-instance-name",
           {{"ospf-neighbor", kNeighbor}}}};
}

JsonScopes arp_json() {
  return {{"arp-table-information/arp-table-entry",
           "address=ip-address mac=mac-address interface=interface-name"},
          {"ipv6-nd-information/ipv6-nd-entry",
           "address=ipv6-nd-neighbor-address mac=ipv6-nd-neighbor-l2-address "
           "interface=ipv6-nd-interface-name"}};
}

JsonScopes mac_json() {
  return {{"l2ng-l2ald-rtb-macdb/l2ng-l2ald-mac-entry-vlan/l2ng-mac-entry?",
           "name=l2ng-l2-mac-vlan-name mac=l2ng-l2-mac-address type=l2ng-l2-mac-flags "
           "ports=l2ng-l2-mac-logical-interface"}};
}

JsonScopes routes_json() {
  const JsonScope entry = {"rt-entry",
                           "code=protocol-name action=nh-type backup='yes installed=active-tag",
                           {{"nh",
                             "next_hop=to interface=via interface=nh-local-interface "
                             "lookup_table=nh-table labels=mpls-label"}}};
  return {{"route-information/route-table",
           "table=table-name heading='yes",
           {{"rt", "prefix=rt-destination length=rt-prefix-length", {entry}}}}};
}

}  // namespace trawl::ingest::show::juniper
