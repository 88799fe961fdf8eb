#include "ingest/arista/show_json.h"

namespace trawl::ingest::show::arista {

JsonScopes version_json() {
  return {{".", "version=version model=modelName serial=serialNumber uptime=uptime"}};
}

JsonScopes inventory_json() {
  return {
      {"systemInformation",
       "name='Chassis part_id=name description=description serial=serialNum revision=hardwareRev"},
      {"powerSupplySlots/{name}", "type='Power part_id=name serial=serialNum"},
      {"fanTraySlots/{name}", "type='Fan part_id=name serial=serialNum"},
      {"cardSlots/{name}", "type='Module part_id=modelName serial=serialNum revision=hardwareRev"},
      {"xcvrSlots/{name}",
       "type='Transceiver inactive=!modelName part_id=modelName serial=serialNum "
       "revision=hardwareRev description=mfgName"},
  };
}

JsonScopes vrfs_json() { return {{"vrfs/{vrf}", "", {{"interfaces", "ports=."}}}}; }

JsonScopes interfaces_json() {
  constexpr std::string_view kAddress = "address=address length=maskLen";
  const JsonScopes addresses = {
      {"primaryIp", kAddress},
      {"secondaryIpsOrderedList", kAddress},
      {"virtualIp", "address=address length=maskLen shared='yes"},
      {"virtualSecondaryIpsOrderedList", "address=address length=maskLen shared='yes"},
  };
  return {
      {"interfaces/{interface}",
       "admin=interfaceStatus oper=lineProtocolStatus description=description mtu=mtu "
       "mac=physicalAddress duplex=duplex bits=bandwidth vrf=vrf",
       {{"interfaceAddress", "borrowed=unnumberedIntf", addresses},
        {"interfaceAddressIp6/globalUnicastIp6s", "address=address length=subnet"},
        {"memberInterfaces/{ports}", "bundled='yes"}}},
      {"interfaceStatuses/{interface}",
       "admin=linkStatus oper=lineProtocolStatus oper=linkStatus description=description "
       "duplex=duplex bits=bandwidth"},
      {"interfaceDescriptions/{interface}", "oper=lineProtocolStatus description=description"},
      {"switchports/{interface}/switchportInfo",
       "mode=mode access_vlan=accessVlanId native_vlan=trunkingNativeVlanId "
       "trunk_vlans=trunkAllowedVlans"},
  };
}

JsonScopes vrrp_json() {
  return {{"virtualRouters", "interface=interface group=groupId state=state address=virtualIp"}};
}

JsonScopes vlans_json() { return {{"vlans/{vlan}", "name=name", {{"interfaces/{ports}", ""}}}}; }

JsonScopes lldp_json() {
  return {
      {"lldpNeighbors", "interface=port peer=neighborDevice peer_port=neighborPort"},
      {"lldpNeighbors/{interface}/lldpNeighborInfo",
       "peer=systemName peer_port=neighborInterfaceInfo/interfaceId"},
  };
}

JsonScopes bgp_json() {
  const JsonScopes families = {
      {".", "received=prefixesReceived sent=prefixesSent"},
      {".", "received=v6PrefixesReceived sent=v6PrefixesSent"},
      {".", "received=evpnReceived sent=evpnSent"},
  };
  return {
      {"vrfs/{vrf}",
       "router_id=routerId process_as=asn",
       {{"peerList",
         "neighbor=peerAddress peer_as=asn local_as=localAsn peer_id=routerId state=state "
         "router_id=localRouterId type=linkType description=description admin=idleReason "
         "address=updateSource uptime=establishedTime",
         families},
        {"peers/{neighbor}",
         "peer_as=asn peer_as=peerAsn state=peerState admin=peerStateIdleReason "
         "description=description received=prefixReceived received=ipv4Unicast/nlrisReceived"}}}};
}

JsonScopes ospf_json() {
  return {{"vrfs/{vrf}/instList/{process}/ospfNeighborEntries",
           "peer_id=routerId address=interfaceAddress interface=interfaceName state=adjacencyState "
           "area=details/areaId designated=details/designatedRouter "
           "backup_designated=details/backupDesignatedRouter"}};
}

JsonScopes arp_json() {
  constexpr std::string_view kRow = "address=address mac=hwAddress interface=interface";
  return {{"vrfs/{vrf}/ipV4Neighbors", kRow}, {"ipV4Neighbors", kRow}, {"ipV6Neighbors", kRow}};
}

JsonScopes mac_json() {
  constexpr std::string_view kRow = "mac=macAddress vlan=vlanId type=entryType ports=interface";
  return {{"unicastTable/tableEntries", kRow},
          {"multicastTable/tableEntries", kRow, {{"interfaces", "ports=."}}}};
}

JsonScopes routes_json() {
  const JsonScope route = {
      "routes/{prefix}",
      "code=routeType action=routeAction",
      {{"vias",
        "next_hop=nexthopAddr next_hop=vtepAddr interface=interface lookup_vrf=egressVrf "
        "labels=mplsLabel"}}};
  return {{"vrfs/{vrf}", "heading='yes", {route}}, route};
}

}  // namespace trawl::ingest::show::arista
