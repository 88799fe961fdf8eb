#include "ingest/cisco/config_interfaces.h"

#include <fmt/core.h>

#include <algorithm>

#include "ingest/cisco/config_gateways.h"
#include "ingest/cisco/config_switchport.h"
#include "ingest/config/name_ranges.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest::cisco {
namespace {

constexpr int kDeepestProfile = 4;

struct Port {
  Reading& reading;
  Interface& self;
  std::string tunnel_source;  ///< An interface.
};

void add_ipv6_address(Port& port, Match& m) {
  IpSubnet address = m.prefix();
  // The host's half comes from a MAC address, which the configuration seldom has.
  if (m.rest.take("eui-64")) address.address = address.first();
  port.self.addresses.push_back(address);
}

void add_ipv4_address(Port& port, Match& m) {
  std::vector<IpSubnet>& addresses = port.self.addresses;
  if (m.rest.contains("secondary") || port.reading.model.os == "CUMULUS" ||
      port.reading.model.os == "LINUX") {
    return addresses.push_back(m.prefix());
  }
  // The primary address comes first, wherever its line stands.
  addresses.insert(addresses.begin(), m.prefix());
}

void add_gateway_address(Port& port, Match& m) {
  port.self.gateway_addresses.push_back(m.prefix());
}

void set_mtu(Port& port, Match& m) {
  constexpr int64_t kEthernetHeader = 14;
  const Constant type = port.self.type;
  const bool with_header = port.reading.model.os == "IOS_XR" &&
                           (type == "IF_ETHERNET" || type == "IF_AGGREGATE" || type == "IF_BRIDGE");
  port.self.mtu = std::max<int64_t>(m.number() - (with_header ? kEthernetHeader : 0), 0);
}

void set_tunnel_mode(Port& port, Match& m) {
  const std::string_view mode = m.word();
  Constant& type = port.self.type = "IF_TUNNEL_UNKNOWN";
  if (mode == "gre") type = m.rest.contains("ipv6") ? "IF_TUNNEL_GRE6" : "IF_TUNNEL_GRE4";
  if (mode == "ipsec") type = "IF_TUNNEL_IPSEC";
  if (is_one_of(mode, "ipip|ipv6ip|ipv4|ipv6")) type = "IF_TUNNEL_IP_IN_IP";
  if (mode == "vxlan") type = "IF_TUNNEL_VXLAN";
  if (mode == "mpls") type = "IF_TE_TUNNEL";
}

void join_aggregate(Port& port, Match& m) {
  const Constant os = port.reading.model.os;
  std::string_view family = "Port-channel";
  if (os == "IOS_XR") family = "Bundle-Ether";
  if (os == "NXOS") family = "port-channel";
  if (os == "ARISTA_EOS") family = "Port-Channel";
  port.self.aggregate = fmt::format("{}{}", family, m.number());
}

void apply_acl(Port& port, Match& m) {
  if (m.rest.contains("in|ingress")) port.self.inbound_acls.emplace_back(m.word());
  if (m.rest.contains("out|egress")) port.self.outbound_acls.emplace_back(m.word());
}

void set_tags(Port& port, Match& m) {
  port.self.vlan = m.number();
  if (m.has(1)) port.self.inner_vlan = m.number(1);
}

void join_ospf(Port& port, Match& m) {
  port.self.ospf_process = m.word();
  port.self.ospf_area = m.number(1);
}

void set_multicast_mode(Port& port, Match& m) {
  const Constant mixed = m.word() == "dense-mode" ? "DENSE" : "SPARSE_DENSE";
  port.self.multicast_mode = m.word() == "sparse-mode" ? "SPARSE" : mixed;
}

void set_vrf(Port& port, Match& m) { port.self.vrf = m.word() == kDefaultVrf ? "" : m.word(); }

void read_setting(Port& port, const Statement& statement) {
  static const Rules<Port> kRules{
      {"description|desc", [](Port& p, Match& m) { p.self.description = m.rest.text(); }},
      {"shutdown|shut $", [](Port& p, Match&) { p.self.enabled = false; }},
      {"no shutdown|shut $", [](Port& p, Match&) { p.self.enabled = true; }},
      {"mtu {number}", set_mtu},
      {"ip|ipv4|ipv6 address dhcp|pppoe|negotiated|pool|autoconfig|auto-config|use-link-local-only",
       [](Port& p, Match&) { p.self.layer = "L3"; }},
      {"ip|ipv4|ipv6 [address] unnumbered", [](Port& p, Match&) { p.self.layer = "L3"; }},
      {"ip|ipv6 address virtual source-nat"},
      {"ip|ipv6 address virtual {prefix}", add_gateway_address},
      {"ip|ipv4 address|addr|add {prefix}", add_ipv4_address},
      {"ipv6 address|link-local {address} [link-local] $",
       [](Port& p, Match& m) { p.self.addresses.push_back({m.address(), 64}); }},
      {"ipv6 address {prefix}", add_ipv6_address},
      {"no ip|ipv4 address $",
       [](Port& p, Match&) {
         std::erase_if(p.self.addresses, [](const IpSubnet& each) { return !each.address.v6; });
       }},
      {"[ip] vrf forwarding|member {word}", set_vrf},
      {"vrf {word} $", set_vrf},
      {"encapsulation dot1q any|priority-tagged"},
      {"encapsulation dot1q|dot1Q|dot1ad [vlan] {vlan} [second-dot1q|inner|dot1q {vlan}]",
       set_tags},
      {"vlan",
       [](Port& p, Match& m) {
         if (p.reading.model.os == "ASA") p.self.vlan = m.rest.take_number();
       }},
      {"dot1q vlan {vlan} [{vlan}]", set_tags},
      {"channel-group {number} timeslots"},
      {"channel-group auto"},
      {"channel-group {number}", join_aggregate},
      {"bundle id {number}", join_aggregate},
      {"bridge-group {number} $",
       [](Port& p, Match& m) { p.self.bridge = fmt::format("BVI{}", m.number()); }},
      {"ip|ipv4|ipv6 [port] access-group|traffic-filter [common] {word}", apply_acl},
      {"tunnel mode {word}", set_tunnel_mode},
      {"tunnel source {address}", [](Port& p, Match& m) { p.self.tunnel_source = m.address(); }},
      {"[tunnel|vxlan] source|source-interface [interface]",
       [](Port& p, Match& m) { p.tunnel_source = m.rest.take_interface(); }},
      {"tunnel destination dynamic"},
      {"tunnel destination {address}",
       [](Port& p, Match& m) { p.self.tunnel_destination = m.address(); }},
      {"ip ospf area {area}", [](Port& p, Match& m) { p.self.ospf_area = m.number(); }},
      {"ip [router] ospf {word} area {area}", join_ospf},
      {"ip ospf cost {number}", [](Port& p, Match& m) { p.self.ospf_cost = m.number(); }},
      {"ip pim [ipv4] {sparse-mode|dense-mode|sparse-dense-mode}", set_multicast_mode},
      {"mac-address {word}", [](Port& p, Match& m) { p.self.mac = parse_mac_address(m.word()); }},
      {"[no] switchport",
       [](Port& p, Match& m) { read_switchport(p.reading, p.self, m.statement); }},
      {"standby|hsrp|vrrp|vrrpv3",
       [](Port& p, Match& m) { read_gateway(p.reading, p.self, m.statement); }},
      {"ip|ipv6 virtual-router address {host}", add_gateway_address},
      {"glbp {word} ip $"},
      {"glbp {word} ip {host}",
       [](Port& p, Match& m) { p.self.gateway_addresses.push_back(m.prefix(1)); }},
  };
  Statement setting = statement;
  // The lines of an EOS profile start with this word.
  setting.words.take("command");
  kRules.apply(port, setting);
}

/// The names in what follows `interface`, which is left at the words after them.
std::optional<std::vector<std::string>> take_names(Words& words, Constant os) {
  const bool range = words.take("range");
  const std::string first = words.take_interface();
  if (first.empty()) return std::nullopt;
  const bool is_list = first.find_first_of(",-", first.find_first_of("0123456789")) != first.npos ||
                       is_one_of(words.peek(), "-|,");
  const bool has_ranges = (os == "NXOS" || os == "ARISTA_EOS") && is_list;
  if (!range && !has_ranges) return std::vector{first};
  std::string list = first;
  while (!words.empty()) list += words.take();
  return names_in_list(list);
}

}  // namespace

void InterfaceReader::read_block(const Statement& block) {
  Words words = block.words;
  const bool absent = words.take("preconfigure");
  const auto names = take_names(words, reading_.model.os);
  if (!names) {
    return reading_.report(
        block, fmt::format("expected an interface, or a range of at most {}", kLongestRange));
  }
  const bool switched = words.contains("l2transport");
  const std::string_view vrf = words.take("vrf") ? words.peek() : "";
  for (const std::string& name : *names) {
    Interface& interface = reading_.model.interfaces[name];
    if (interface.lines.empty()) interface.name = name;
    add_block_lines(interface.lines, block);
    if (absent) interface.oper_status = "NOT_PRESENT";
    if (switched) interface.layer = "L2";
    if (!vrf.empty() && vrf != kDefaultVrf) interface.vrf = vrf;
    inherit_profiles(interface, block, 0);
    read_settings(interface, block);
  }
}

void InterfaceReader::inherit_profiles(Interface& interface, const Statement& block, int depth) {
  if (profiles_.empty() || depth == kDeepestProfile) return;
  std::optional<Statement> inherited;
  block.for_each_child([&](const Statement& child) {
    Words words = child.words;
    words.take("inherit|source");
    if (!words.take("port-profile|template|profile")) return;
    if (const auto found = profiles_.find(words.peek()); found != profiles_.end()) {
      inherited = found->second;
    }
  });
  if (!inherited) return;
  inherit_profiles(interface, *inherited, depth + 1);
  read_settings(interface, *inherited);
}

void InterfaceReader::read_settings(Interface& interface, const Statement& block) {
  Port port{reading_, interface};
  block.for_each_child([&](const Statement& child) { read_setting(port, child); });
  if (!port.tunnel_source.empty() && interface.type.starts_with("IF_TUNNEL")) {
    tunnel_sources_.emplace_back(&interface, port.tunnel_source);
  }
}

void InterfaceReader::finish() {
  Interfaces& all = reading_.model.interfaces;
  for (const Statement& block : blocks_) read_block(block);
  for (const Statement& block : gateway_blocks_) read_gateway_block(reading_, block);
  for (const auto& [tunnel, name] : tunnel_sources_) {
    const Interface* source = all.find(name);
    if (source != nullptr && !source->addresses.empty()) {
      tunnel->tunnel_source = source->addresses.front().address;
    }
  }
  defaults_.apply();
}

}  // namespace trawl::ingest::cisco
