#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show::cisco {
namespace {

/// The line that opens an interface's block, on any platform.
Rules interface_headings() {
  const std::string start = "^{interface:name} is ";
  const std::string protocol = "~<line|ipv4|ipv6> protocol is {oper}";
  return {
      {kIgnored, start + "deleted"},
      {kEntry, start +
                   "<administratively down|Shutdown|down (Administratively down)>{admin=down}<" +
                   protocol + "|{oper=down}>"},
      // NX-OS gives a reason, and the administrative state on a later line.
      {kEntry, start + "down ({oper=down}"},
      {kEntry, start + "{:letters}{admin=up}" + protocol},
      {kEntry, start + "up{admin=up}{oper=up}"},
      {kEntry, start + "down{oper=down}"},
      {kUnread, "^~line protocol is"},
  };
}

Rules address_lines() {
  return {
      {kIgnored, "Internet <A|a>ddress is <Unknown|unassigned>"},
      {kItem, "Internet <A|a>ddress is <virtual {shared=yes}|>{address:word}"},
      {kItem, "Secondary address <is |>{address:word}"},

  };
}

}  // namespace

Rules interfaces() {
  const Rules details = {
      {kDetail, "Hardware< is|:>~address< is|:> {mac}"},
      {kDetail, "Description: {description}"},
      {kDetail, "<admin state is|Admin State:> {admin}"},
      {kDetail, "<IP |Ethernet |>MTU {mtu} bytes<~BW {kilobits}|>"},
      {kDetail,
       "Encapsulation ~<Vlan ID|VLAN Id|outer ID> {vlan}<~<inner ID|2nd VLAN Id> "
       "{inner_vlan}|>"},
      {kDetail,
       "<Duplex unknown|<Auto|auto|<F|f>ull{duplex=full}|<H|h>alf{duplex=half}><-| ><d|D>uplex>, "
       "<{speed}|>"},
      {kDetail, "Port mode is {mode}"},
      {kItem, "IPv6 global unicast{section=ipv6}"},
      {kItem, "{address}, subnet is {length:word}{section=ipv6}", "ipv6"},
      {kDetail, "<Belongs to|Member of> {aggregate}"},
      {kDetail, "Members in this channel: {ports}"},
      {kDetail, "Tunnel source {tunnel_source}<~destination {tunnel_destination}|>"},
      {kItem, "... {ports:port} ,{bundled=yes}"},
      {kItem, "No. of members in this bundle{section=members}"},
      {kItem, "{ports:port} {:letters}-duplex {:token} {bundled}${section=members}", "members"},
  };
  return interface_headings() + address_lines() + details;
}

Rules ip_interfaces() {
  const Rules details = {
      {kDetail, "VPN Routing/Forwarding \"{vrf}\""},
      {kDetail, "Vrf is {vrf}"},
      {kItem, "{address}, subnet is <{length:word}|>"},
      {kHeading, "IP<v6|> Interface Status for VRF \"{vrf}\""},
      {kEntry, "{interface}, Interface status: protocol-{oper}/~admin-{admin}"},
      {kItem, "IP address: {address}, IP subnet: {length:word}"},
      {kItem, "<IPv6 address: |>{address:address}/{length}< [|$>"},
  };
  return interface_headings() + address_lines() + details;
}

Rules interface_brief() {
  const std::string start = "{interface:name} <{address}|unassigned|unnumbered|{:port}> ";
  const std::string status =
      "<administratively down{admin=down}|admin down{admin=down}|"
      "<adminDown|Shutdown>{admin=down}|{:letters}{admin=up}> {oper}";
  const Rules rules = {
      {kHeading, "IP Interface Status for VRF \"{vrf}\""},
      {kIgnored, "Interface "},
      {kIgnored, "{:name} ~ deleted"},
      {kEntry, start + "protocol-{oper}/~admin-{admin}"},
      {kEntry, start + "<YES|NO> {:token} " + status},
      {kEntry, start + status + " <{mtu}|{vrf}|>"},
  };
  return rules + unread_addresses();
}

Rules interface_status() {
  const std::string status =
      "<connected{oper=up}{admin=up}|disabled{oper=down}{admin=down}|"
      "<notconnect|notconnec|err-disabled|errdisabled|suspended|inactive>{oper=down}{admin=up}|"
      "{oper}>";
  const std::string vlan =
      "<trunk{mode=trunk}|routed{mode=routed}|in "
      "{aggregate}|{access_vlan}{mode=untagged}|{:token}>";
  const std::string duplex = "<<a-|>full{duplex=full}|<a-|>half{duplex=half}|auto|unconf|--|N/A>";
  return {
      {kIgnored, "Port "},
      {kEntry,
       "{interface} <|{description} >" + status + " " + vlan + " " + duplex + " {speed:token}"},
      {kUnread, "{:port} "},
  };
}

Rules interface_descriptions() {
  const std::string status = "<admin< |->down{admin=down}|<up|down>{admin=up}>";
  return {
      {kIgnored, "<Interface|Port> "},
      {kEntry, "{interface} " + status + " {oper} <{description}|>"},
      {kIgnored, "{:port} deleted"},
      {kUnread, "{:port} "},
  };
}

Rules aggregates() {
  return {
      {kIgnored, "Flags"},
      {kEntry,
       "<{:number} |>{interface}(~) <Eth |><LACP|PAgP|NONE|None|Static|-><(a)|(p)|> "
       "&<{ports}|$>"},
      {kItem, "_{ports}"},
      // IOS XR
      {kEntry, "^{interface}$"},
      {kItem, "_{ports:port} {:token} {bundled} 0x"},
      {kUnread, "{:number} {:port}("},
  };
}

Rules gateways() {
  const std::string state =
      "<<Active|Master|MASTER>{state=master}|<Standby|Backup|BACKUP>{state=backup}|"
      "<Init|INIT|Listen|Speak|Learn|Disabled|Stopped><ial|>{state=other}>";
  return {
      {kEntry, "{interface} - <IPv4 |IPv6 {type=ipv6}|><Group|vrID> {group}<~IPv6{type=ipv6}|>"},
      {kDetail, "<Local state|State> is {state}"},
      {kItem,
       "<Virtual IP<v4|v6|> address is|Link-Local Virtual IPv6 address is|"
       "Secondary virtual IP address|Hot standby IP address is> {address}"},
      {kItem, "Secondary VIP{section=secondary}"},
      {kItem, "_{address}${section=secondary}", "secondary"},
      {kIgnored, "Interface "},
      {kWrapped, "^{:port}$"},
      {kEntry, "{interface} <{:name} |>{group} <~ |>" + state + " <<~ |>{address}< (~|>$|>"},
      {kUnread, "{:port} {:number} "},
  };
}

}  // namespace trawl::ingest::show::cisco
