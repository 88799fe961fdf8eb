#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show::cisco {

Rules arp() {
  const Rules rules = {
      {kEntry, "Internet {address} {:token} {mac} {:token} <{interface}|>"},
      // IOS XR, and IPv6 neighbours
      {kEntry,
       "{address} {:token} {mac} <{:letters} <ARPA |SNAP |>|{:number} {:token} |>{interface}"},
      {kIgnored, "<Internet |>{:address} {:token} <Incomplete|INCOMPLETE|incomplete|- >"},
      {kWrapped, "{:address}$"},
      {kHeading, "<VRF:|IP ARP Table for context|IPv6 Adjacency Table for VRF> {vrf}"},
      {kIgnored, "<Protocol|Address|IPv6 Address|Total|[Mcast>"},
  };
  return rules + unread_addresses();
}

Rules cdp_summary() {
  // The platform may hold blanks, and may run into the port.
  const std::string port =
      "<~ {peer_port:mac}$|~ {peer_port:spaced}$|~ {peer_port:name}$|"
      "~{peer_port:spaced}$|~ {peer_port:token}$>";
  return {
      {kIgnored, "<Capability Codes|Device< |->ID|Total |{:letters} - >"},
      {kEntry, "{peer} {interface:spaced} {:number}< {capabilities:initials}|>" + port},
      {kIgnored, "{:token}#"},
      {kWrapped, "^{:token}< {:letters}|>$"},
      {kUnread, "~ {:spaced} {:number} "},
  };
}

Rules cdp_detail() {
  return {
      {kEntry, "^Device ID: {peer}"},
      {kDetail, "Platform:~Capabilities: {capabilities}"},
      {kDetail, "Interface: {interface}<, Port ID (outgoing port): {peer_port}|>"},
      {kDetail, "Port ID (outgoing port): {peer_port}"},
  };
}

Rules lldp_summary() {
  const std::string rest = "{interface} {:number} <{capabilities:capitals} |N/A |>{peer_port}";
  return {
      {kColumns, "Device ID @Local Int"},
      {kIgnored, "<Capability codes|(|Total |{:token}#>"},
      {kEntry, "{peer} " + rest},
      // IOS cuts a name at 20 characters, with no blank after it.
      {kEntry, "^{peer:clipped}" + rest},
      {kEntry, "_" + rest},
      {kWrapped, "^{:token}$"},
      {kUnread, "~{:port} {:number} "},
  };
}

Rules lldp_detail() {
  return {
      {kIgnored, "<Capability codes|Total entries>"},
      // The local port comes before the chassis, except on NX-OS; old IOS does not give it.
      {kEntry, "Local <Intf|Interface>: {interface}{section=port}"},
      {kItem, "Chassis id:{section=chassis}", "port"},
      {kEntry, "Chassis id:"},
      {kDetail, "Local Port id: {interface}"},
      {kDetail, "Port id: {peer_port}"},
      {kDetail, "System Name: {peer}"},
      {kDetail, "Enabled Capabilities: {capabilities}"},
  };
}

}  // namespace trawl::ingest::show::cisco
