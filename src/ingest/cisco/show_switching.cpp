#include "ingest/cisco/show_rules.h"

namespace trawl::ingest::show::cisco {

Rules switchports() {
  return {
      {kEntry, "Name: {interface}"},
      {kDetail, "Switchport: Disabled{mode=routed}"},
      // With `dynamic`, only the operational mode tells.
      {kDetail,
       "<Administrative|Operational> Mode: <trunk{mode=trunk}|<static |>access{mode=access}>"},
      {kDetail, "Access Mode VLAN: {access_vlan}"},
      {kDetail, "Trunking Native Mode VLAN: {native_vlan}"},
      {kDetail, "Voice VLAN: {voice_vlan}"},
      {kItem, "Trunking VLANs <Enabled|Allowed>: {trunk_vlans:token}{section=allowed}"},
      {kItem, "{more_vlans}${section=allowed}", "allowed"},
      {kItem, "<Pruning|Capture> VLANs"},
  };
}

Rules trunks() {
  return {
      {kHeading, "Port <Mode|Native>{section=modes}"},
      {kHeading,
       "Port <Vlans allowed on trunk|Vlans Allowed on Trunk|Vlans allowed$>{section=allowed}"},
      {kHeading, "Port {section=other}"},
      {kEntry, "{interface} {native_vlan} <trunking|trnk-bndl>{mode=trunk}", "modes"},
      {kEntry, "{interface} ~ <trunking|trnk-bndl>{mode=trunk} {native_vlan}", "modes"},
      {kIgnored, "{:port} ~<not-trunking|other>", "modes"},
      {kUnread, "{:port} ", "modes"},
      {kEntry, "{interface} &{trunk_vlans:token}", "allowed"},
      {kItem, "{more_vlans}$", "allowed"},
  };
}

Rules vlans() {
  const std::string status = "<active|suspended|<act|sus>/{:letters}|inactive|shutdown>";
  return {
      {kHeading, "VLAN Name{section=names}"},
      {kHeading, "<VLAN |Remote SPAN|Primary >{section=other}"},
      {kIgnored, "~", "other"},
      {kEntry, "{vlan}<*|> {name} " + status + " &<{ports}|$>"},
      {kWrapped, "{:number} {:token}$"},
      {kItem, "_{ports}"},
      {kUnread, "{:number} "},
  };
}

Rules vrfs() {
  const std::string distinguisher =
      "<\\<not set\\>|not set|\\<being deleted\\>|{:dotted}:{:number}>";
  return {
      {kIgnored, "<Name |VRF-Name |Interface |VRF RD>"},
      {kHeading, "Platform iVRF{section=internal}"},
      {kIgnored, "~", "internal"},
      {kEntry, "VRF {vrf:token}< (VRF Id~|>; <default |>RD"},
      {kEntry, "VRF {vrf}; RD"},
      {kEntry, "VRF-Name: {vrf}"},
      {kIgnored, "<import |export |RT:|Address |Description >"},
      {kEntry, "{vrf} " + distinguisher + " <ipv4,ipv6|ipv4|ipv6|> &<{ports}|$|import|export>"},
      {kEntry, "{vrf} {:number} <Up|Down>"},
      // `show vrf interface`, on NX-OS and on IOS
      {kEntry, "^{ports:port} {vrf} {:number} "},
      {kEntry, "^{ports:port} <{:address}|unassigned> {vrf} <up|down>"},
      {kItem, "_{ports}"},
      {kUnread, "~ <ipv4|ipv6>"},
  };
}

Rules mac_table() {
  const std::string between =
      "<<Yes|No> {:token} |{:token} <F|T> <F|T> |<ip|other|assigned><,{:token}|> |>";
  return {
      {kEntry, "<|{:text} ><{vlan}|{:token}> {mac} {type} " + between + "&<{ports:text}|>"},
      // Catalyst 2900 and 3500
      {kEntry, "{mac} {type} {vlan} {ports:text}"},
      {kItem, "_{ports}"},
      {kIgnored, "<Vlan|VLAN|vlan|Total|Legend|Mac Address Table|---|age ->"},
      {kUnread, "~<{:mac}| <STATIC|DYNAMIC|static|dynamic> >"},
  };
}

}  // namespace trawl::ingest::show::cisco
