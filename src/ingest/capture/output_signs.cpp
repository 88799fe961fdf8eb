#include "ingest/capture/output_signs.h"

#include <re2/re2.h>

#include <array>

namespace trawl::ingest {

std::string_view command_that_prints(std::string_view output) {
  struct Sign {
    std::string_view command;
    RE2 heading;
  };
  // The first that is found wins.
  static const std::array<Sign, 22> kSigns = {{
      {"show cdp neighbors detail", R"((?m)^Device ID: ?\S)"},
      {"show lldp neighbors detail",
       R"((?m)^(?:Chassis id: |Interface \S+ detected \d+ LLDP neighbors))"},
      {"show cdp neighbors", R"((?m)^Device[ -]ID +Local Intrfce)"},
      {"show lldp neighbors",
       R"((?m)^(?:Device ID +Local Intf|Port +Neighbor Device ID|Local Interface +Parent Interface))"},
      {"show version",
       R"((?m)^(?:Cisco (?:IOS|Internetwork|Nexus Operating) |Software image version:|Junos: \d))"},
      // IOS XR's table does not say which VRF it is of.
      {"", R"(\(>\) - Diversion path)"},
      {"show ipv6 route", R"((?m)^(?:IPv6 Routing Table|Displaying \d+ of \d+ IPv6 routing))"},
      {"show ip route",
       R"((?m)^(?:Gateway of last resort|IP Route Table for VRF|Codes: K - kernel))"},
      {"show route", R"((?m)^\S*inet6?\.0: \d+ destinations)"},
      {"show ip arp",
       R"((?m)^(?:Protocol +Address +Age|IP ARP Table|Address +Age \(sec\) +Hardware))"},
      {"show arp",
       R"((?m)^(?:MAC Address +Address +(?:Name|Interface)|Address +Age +Hardware Addr))"},
      {"show mac address-table", R"((?mi)^ *vlan +mac address +type)"},
      {"show ip interface brief",
       R"((?m)^(?:Interface +IP[- ]Address +(?:OK\?|Status)|IP Interface Status))"},
      {"show interfaces terse", R"((?m)^Interface +Admin +Link +Proto)"},
      {"show interfaces status", R"((?m)^Port +Name +Status +Vlan)"},
      {"show interfaces switchport", R"((?m)^ *Switchport: (?:En|Dis)abled)"},
      {"show interfaces", R"((?m)^(?:Physical interface: | +Hardware(?: is|:) .*address))"},
      {"show inventory", R"((?m)^NAME: ".*DESCR: )"},
      {"show vlan", R"((?m)^VLAN +Name +Status +Ports)"},
      {"show ip bgp summary", R"((?m)^ *Neighbor +(?:V|Spk) +AS +MsgRcvd)"},
      {"show bgp summary", R"((?m)^Peer +AS +InPkt)"},
      {"show ip ospf neighbor", R"((?m)^ *Neighbor ID .*Pri +State)"},
  }};
  constexpr size_t kOpeningBytes = 4096;
  for (const Sign& sign : kSigns) {
    if (RE2::PartialMatch(output.substr(0, kOpeningBytes), sign.heading)) return sign.command;
  }
  return {};
}

}  // namespace trawl::ingest
