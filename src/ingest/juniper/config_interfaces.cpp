#include "ingest/juniper/config_interfaces.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/number_text.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest::juniper {
namespace {

struct Port {
  Reading& reading;
  InterfaceReader::Memberships& memberships;
  std::string_view vrf;
  Interface& port;
  Interface& self;  ///< The port, or one of its units.
};

void set_mtu(Port& p, Match& m) {
  constexpr int64_t kEthernetHeader = 14;
  const bool with_header = p.self.type == "IF_ETHERNET" || p.self.type == "IF_AGGREGATE" ||
                           is_one_of(p.self.name, "irb|vlan");
  p.self.mtu = std::max<int64_t>(m.number() - (with_header ? kEthernetHeader : 0), 0);
}

void add_address(Port& p, Match& m) {
  static const Rules<Port> kRules{
      {"vrrp-group|vrrp-inet6-group {number} virtual-address|virtual-inet6-address {host}",
       [](Port& q, Match& v) {
         q.self.fhrp_group(FhrpGroup::Protocol::kVrrp, v.address(1).v6, v.number())
             .addresses.push_back(v.address(1));
       }},
      {"virtual-gateway-address {address}",
       [](Port& q, Match& v) {
         q.self.gateway_addresses.push_back({v.address(), q.self.addresses.back().length});
       }},
  };
  std::vector<IpSubnet>& addresses = p.self.addresses;
  if (addresses.empty() || addresses.back() != m.prefix()) addresses.push_back(m.prefix());
  kRules.apply(p, m.tail());
}

void apply_filter(Port& p, Match& m) {
  auto& names = m.word().starts_with("input") ? p.self.inbound_acls : p.self.outbound_acls;
  if (std::ranges::count(names, m.word(1)) == 0) names.emplace_back(m.word(1));
}

void add_membership(Port& p, Match& m) { p.memberships[&p.port].push_back(m.values[0].token); }

void read_family(Port& p, Match& m) {
  static const Rules<Port> kRules{
      {"address {host}", add_address},
      {"filter {input|output|input-list|output-list} {word}", apply_filter},
      {"port-mode|interface-mode {word}",
       [](Port& q, Match& v) {
         q.port.switched().mode = v.word() == "trunk" ? "TRUNK" : "ACCESS";
       }},
      {"vlan members {word}", add_membership},
      {"vlan-id|vlan-id-list {word}", add_membership},
      {"native-vlan-id [{vlan}]",
       [](Port& q, Match& v) {
         if (v.has(0)) q.port.switched().native_vlan = v.number();
       }},
  };
  const bool switched = is_one_of(m.word(), "ethernet-switching|bridge");
  if (switched) p.memberships[&p.port];
  if (switched || is_one_of(m.word(), "ccc|vpls")) {
    p.self.layer = "L2";
  } else if (is_one_of(m.word(), "inet|inet6")) {
    p.self.layer = "L3";
  } else {
    return;
  }
  kRules.apply(p, m.tail());
}

/// A tag may follow its protocol: `0x8100.20`.
std::optional<int64_t> tag_of(std::string_view word) {
  return parse_integer(trailing_number(word));
}

const Rules<Port>& port_rules();

void read_unit(Port& p, Match& m) {
  Interface& unit = p.reading.model.interfaces[fmt::format("{}.{}", p.port.name, m.number())];
  add_line(unit.lines, m.line());
  if (p.vrf != kDefaultVrf) unit.vrf = p.vrf;
  Port inner{p.reading, p.memberships, p.vrf, p.port, unit};
  port_rules().apply(inner, m.tail());
}

const Rules<Port>& port_rules() {
  static const Rules<Port> kRules{
      {"unit {number}", read_unit},
      {"family {word}", read_family},
      {"description {word} $", [](Port& p, Match& m) { p.self.description = m.word(); }},
      {"disable $", [](Port& p, Match&) { p.self.enabled = false; }},
      {"enable $", [](Port& p, Match&) { p.self.enabled = true; }},
      {"mtu {number}", set_mtu},
      {"mac {word}", [](Port& p, Match& m) { p.self.mac = parse_mac_address(m.word()); }},
      {"ether-options|gigether-options|fastether-options 802.3ad|redundant-parent {word} $",
       [](Port& p, Match& m) {
         if (type_from_name(m.word()) == "IF_AGGREGATE") p.self.aggregate = m.word();
       }},
      {"native-vlan-id {vlan}",
       [](Port& p, Match& m) { p.port.switched().native_vlan = m.number(); }},
      {"vlan-id {word}", [](Port& p, Match& m) { p.self.vlan = tag_of(m.word()); }},
      {"vlan-tags outer {word} [inner {word}]",
       [](Port& p, Match& m) {
         p.self.vlan = tag_of(m.word());
         if (m.has(1)) p.self.inner_vlan = tag_of(m.word(1));
       }},
      {"vlan-tags inner {word}", [](Port& p, Match& m) { p.self.inner_vlan = tag_of(m.word()); }},
      {"tunnel source {address}", [](Port& p, Match& m) { p.self.tunnel_source = m.address(); }},
      {"tunnel destination {address}",
       [](Port& p, Match& m) { p.self.tunnel_destination = m.address(); }},
  };
  return kRules;
}

struct VlanBlock {
  Reading& reading;
  InterfaceReader::NamedVlan& self;
};

}  // namespace

Interface* find_unit(DeviceModel& model, std::string_view name) {
  return model.interfaces.find(fmt::format("{}{}", name, parent_name(name).empty() ? ".0" : ""));
}

void InterfaceReader::read(std::string_view vrf, const Statement& statement) {
  if (statement.words.empty()) return;
  Statement setting = statement;
  const Token name = statement.words.tokens().front();
  setting.words.take();
  // `ge-0/0/0.5` is short for `ge-0/0/0 unit 5`.
  const std::string_view parent = parent_name(name.text);
  Interface& self = reading_.model.interfaces[name.text];
  add_line(self.lines, name.line);
  Port port{reading_, memberships_, vrf, parent.empty() ? self : reading_.model.interfaces[parent],
            self};
  port_rules().apply(port, setting);
}

void InterfaceReader::read_vlan(const Statement& statement) {
  static const Rules<VlanBlock> kRules{
      {"vlan-id none|all"},
      {"vlan-id {vlan}",
       [](VlanBlock& v, Match& m) { v.self.ids = NumberSet(m.number(), m.number()); }},
      {"vlan-id-list|vlan-range {word}",
       [](VlanBlock& v, Match& m) {
         v.self.ids.add(v.reading.vlans(m.statement, m.word()).value_or(NumberSet()));
       }},
      {"l3-interface|routing-interface {word}",
       [](VlanBlock& v, Match& m) { v.self.gateway = m.word(); }},
      {"interface {word}", [](VlanBlock& v, Match& m) { v.self.units.push_back(m.word()); }},
  };
  Statement setting = statement;
  VlanBlock block{reading_, vlans_[setting.words.take()]};
  kRules.apply(block, setting);
}

void InterfaceReader::add_vlans() {
  DeviceModel& model = reading_.model;
  for (const auto& [name, named] : vlans_) {
    if (named.ids.empty()) continue;
    for (const NumberRange range : named.ids.ranges()) {
      for (uint32_t id = range.first; id <= range.last; ++id) model.vlans[id].name = name;
    }
    const uint32_t first = named.ids.ranges().front().first;
    if (Interface* gateway = find_unit(model, named.gateway)) gateway->vlan = first;
    for (const std::string_view unit : named.units) {
      const std::string_view parent = parent_name(unit);
      const auto switched =
          memberships_.find(model.interfaces.find(parent.empty() ? unit : parent));
      if (switched != memberships_.end()) switched->second.push_back({name});
      model.vlans[first].members.emplace_back(unit);
    }
  }
}

void InterfaceReader::settle_members(Interface& port, const std::vector<Token>& members) {
  Switchport& switchport = port.switched();
  if (switchport.mode.empty()) switchport.mode = "ACCESS";
  port.layer = "L2";
  NumberSet all;
  for (const Token& member : members) {
    const auto named = vlans_.find(member.text);
    std::optional<NumberSet> ids =
        named != vlans_.end() ? named->second.ids : parse_vlans(member.text);
    if (member.text == "all") ids = all_vlans();
    if (member.text == "default" && !ids) ids = NumberSet(1, 1);
    if (!ids) {
      reading_.problems.at_line(member.line, fmt::format("there is no VLAN named {}", member.text));
    } else if (!ids->empty()) {
      all.add(*ids);
      switchport.access_vlan = ids->ranges().front().first;
    }
  }
  if (switchport.mode == "TRUNK" && all != all_vlans()) switchport.trunk_vlans = all;
}

void InterfaceReader::finish() {
  DeviceModel& model = reading_.model;
  add_vlans();
  for (const auto& [port, members] : memberships_) settle_members(*port, members);
  for (const auto& [name, instance] : instances_) {
    Interface* unit = find_unit(model, name);
    if (unit != nullptr && !switched_instances_.contains(instance)) unit->vrf = instance;
  }
  std::vector<std::string_view> aggregates;
  for (Interface& each : model.interfaces) {
    if (!each.aggregate.empty()) aggregates.emplace_back(each.aggregate);
    // A native VLAN alone, as on a port with tagged units, does not make a switched port.
    if (!memberships_.contains(&each)) each.switchport.reset();
  }
  for (const std::string_view name : aggregates) model.interfaces[name];
}

}  // namespace trawl::ingest::juniper
