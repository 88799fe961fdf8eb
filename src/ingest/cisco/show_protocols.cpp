#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show::cisco {

Rules bgp_summary() {
  const std::string neighbor = "<*|><{neighbor}<%{:token}|>|{:word}({neighbor})>";
  const std::string counters = "{:number} {:number} {:number} {:number} <{:number} |>";
  const std::string state =
      "<Estab<lished|>{state=Established} <{received}|>|{state:number}< {sent}|>|"
      "{:letters}<| >(Admin{state=Idle}{admin=down}|{state}>";
  const std::string row = neighbor + " {:number} {peer_as} " + counters + "{uptime:token} " + state;
  const Rules rules = {
      {kEntry, row},
      // EOS may put a description first, and has a form with a row for each address family.
      {kEntry, "{description} " + row},
      {kEntry, "<|{description} >" + neighbor +
                   " {peer_as} {state} <IPv4|IPv6|L2VPN|VPN>~<Negotiated {received}|$>"},
      {kHeading,
       "<BGP summary information for VRF|VRF:|Instance> <{vrf}:$|{vrf}>{router_id=}{process_as=}"},
      {kHeading,
       "<BGP r|R>outer identifier {router_id}, local AS number {process_as}<~VRF {vrf}|>"},
      {kHeading, "~Summary (VRF {vrf}){router_id=}{process_as=}"},
      // NX-OS counts the routes of EVPN neighbours again, by type.
      {kIgnored, "{:address} <I|E> {:dotted} "},
      {kIgnored, "<Neighbor|BGP |Description|Route Distinguisher|% >"},
      {kWrapped, neighbor + "< {:number} {:dotted}|>$"},

      {kUnread, "{:token} 4 {:dotted} {:number} "},
  };
  return rules + unread_addresses();
}

Rules bgp_neighbors() {
  const std::string numbers = "<r|R>emote AS {peer_as}, <local AS {local_as}~, |>{type} link";
  return {
      {kEntry, "^BGP neighbor <is|on {:word}:> <*|>{neighbor}<%{:word}|><, vrf {vrf}|><, " +
                   numbers + "|>"},
      {kUnread, "^BGP neighbor <is|on> "},
      {kHeading, "^Instance {vrf}:"},
      {kDetail, numbers},
      {kDetail, "Description: {description}"},
      {kDetail, "Neighbor vrf: {vrf}"},
      {kDetail,
       "<BGP version 4, r|R>emote router ID {peer_id}<, VRF {vrf}|, local router ID {router_id}|>"},
      {kDetail, "BGP state <=|is> {state}<, up for {uptime:word}|~<Admin|shutdown>{admin=down}|>"},
      {kDetail, "Administratively shut{admin=down}"},
      {kDetail, "Local AS is {local_as}, local router ID {router_id}"},
      {kDetail, "Local <host:|TCP address is> {address}"},
      {kItem, "Prefixes Current: {sent} {received}"},
      {kItem, "{received} accepted <paths|prefixes>"},
      {kItem, "{sent} sent <paths|prefixes>"},
      {kItem, "<IPv4 Unicast|IPv6 Unicast|EVPN|VPN-IPv4|VPN-IPv6>: {sent} {received}"},
  };
}

Rules ospf_neighbors() {
  const std::string state = "{:number} {state:word}</ -| -|>";
  const Rules rules = {
      {kEntry, "{peer_id:address}<*|#|> " + state +
                   " <{:token} |>{:token} {address} "
                   "{interface:name}"},
      {kEntry,
       "{peer_id:address} <{process:number} |>{vrf} " + state + " {:token} {address} {interface}"},
      {kHeading, "OSPF Process ID {process} VRF {vrf}"},
      {kHeading, "Neighbors for OSPF {process}<, VRF {vrf}|{vrf=}>"},
      {kHeading, "VRF Name: {vrf}"},
      {kIgnored, "<Neighbor ID|Neighbor is up|N/A |Total|OSPF Router with>"},
      // In detail
      {kEntry,
       "Neighbor {peer_id:address}, <instance {process}, VRF {vrf}, |>interface address "
       "{address}{section=detail}"},
      {kDetail,
       "<Process ID {process} VRF {vrf}, in|In the|In> area {area}~interface {interface:name}",
       "detail"},
      {kDetail, "~State is {state}", "detail"},
      {kDetail, "DR is {designated}<,|> BDR is {backup_designated}", "detail"},
      {kIgnored, "~", "detail"},
  };
  return rules + unread_addresses();
}

}  // namespace trawl::ingest::show::cisco
