#include "ingest/cisco/config_defaults.h"

#include <algorithm>

#include "ingest/model/interface_name.h"

namespace trawl::ingest::cisco {
namespace {

/// A front-panel port or an aggregate of them.
bool can_switch(const Interface& interface) {
  if (!parent_name(interface.name).empty()) return false;
  const bool for_management = interface.name.starts_with('m') || interface.name.starts_with('M');
  return interface.type == "IF_AGGREGATE" || (interface.type == "IF_ETHERNET" && !for_management);
}

bool is_routed_port(const Interface& interface) {
  return interface.type == "IF_ETHERNET" && can_switch(interface) && interface.layer == "L3";
}

void complete(Switchport& port, bool negotiates) {
  const bool may_trunk = negotiates && (port.trunk_vlans || port.native_vlan);
  if (port.mode.empty() && !may_trunk) port.mode = "ACCESS";
  port.access_vlan = port.access_vlan.value_or(1);
  port.native_vlan = port.native_vlan.value_or(1);
}

/// On NX-OS and EOS a member's own VLAN settings are not in force.
void follow_aggregate(Interface& member, const Interface& aggregate) {
  if (aggregate.lines.empty()) return;
  member.layer = aggregate.layer;
  member.switchport = aggregate.switchport;
}

}  // namespace

void InterfaceDefaults::read(const Statement& statement) {
  using Self = InterfaceDefaults;
  static const Rules<Self> kRules{
      {"[{no}] system default switchport $", [](Self& d, Match& m) { d.switched_ = !m.has(0); }},
      {"[{no}] system default switchport shutdown",
       [](Self& d, Match& m) { d.switched_ports_shut_ = !m.has(0); }},
      {"switchport default mode {word}",
       [](Self& d, Match& m) { d.switched_ = m.word() != "routed"; }},
      {"system mtu [{number}] $",
       [](Self& d, Match& m) {
         if (m.has(0)) d.port_mtu_ = m.number();
       }},
  };
  kRules.apply(*this, statement);
}

void InterfaceDefaults::read_block(const Statement& block) {
  using Self = InterfaceDefaults;
  static const Rules<Self> kRules{
      {"mtu {number}", [](Self& d, Match& m) { d.routed_mtu_ = m.number(); }},
      {"shutdown", [](Self& d, Match&) { d.all_ports_shut_ = true; }},
  };
  for (const Statement& statement : block.beneath) kRules.apply(*this, statement);
}

// NX-OS's defaults vary by model, but a running configuration shows only what departs from them.

bool InterfaceDefaults::ports_are_switched() const {
  if (switched_ || reading.model.os != "NXOS")
    return switched_.value_or(reading.model.os == "ARISTA_EOS");
  const auto stated = [&](Constant layer) {
    return std::ranges::count_if(reading.model.interfaces, [&](const Interface& each) {
      return can_switch(each) && each.layer == layer;
    });
  };
  const bool implied = std::ranges::any_of(reading.model.interfaces, [](const Interface& each) {
    return each.layer.empty() && each.switchport;
  });
  return stated("L3") + (implied ? 1 : 0) > stated("L2");
}

bool InterfaceDefaults::routed_ports_are_shut() const {
  return std::ranges::any_of(reading.model.interfaces, [](const Interface& each) {
    return is_routed_port(each) && each.enabled == true;
  });
}

void InterfaceDefaults::settle_layer(Interface& interface, bool ports_switched) const {
  const Constant os = reading.model.os;
  if (interface.layer.empty()) {
    if (!interface.addresses.empty() || !interface.vrf.empty()) {
      interface.layer = "L3";
    } else if (interface.switchport || (ports_switched && can_switch(interface))) {
      interface.layer = "L2";
    }
  }
  if (interface.layer == "L3") interface.switchport.reset();
  if (interface.layer == "L2" && os != "IOS_XR")
    complete(interface.switched(), os.starts_with("IOS"));
}

bool InterfaceDefaults::is_shut(const Interface& interface, bool routed_ports_shut) const {
  const bool port = interface.type == "IF_ETHERNET" && can_switch(interface);
  if (reading.model.os != "NXOS") return port && all_ports_shut_;
  if (port) return interface.layer == "L2" ? switched_ports_shut_ : routed_ports_shut;
  return interface.type == "IF_ROUTED_VLAN" || interface.type.starts_with("IF_TUNNEL") ||
         !parent_name(interface.name).empty();
}

void InterfaceDefaults::apply() {
  const Constant os = reading.model.os;
  Interfaces& all = reading.model.interfaces;
  const bool ports_switched = ports_are_switched();
  for (Interface& each : all) settle_layer(each, ports_switched);
  const bool routed_ports_shut = routed_ports_are_shut();
  std::vector<Interface*> members;
  for (Interface& each : all) {
    if (!each.enabled && !each.lines.empty()) each.enabled = !is_shut(each, routed_ports_shut);
    if (!each.mtu && can_switch(each)) each.mtu = port_mtu_;
    if (!each.mtu && each.layer == "L3" && each.type != "IF_LOOPBACK") each.mtu = routed_mtu_;
    if (each.type == "IF_TUNNEL_UNKNOWN" && each.tunnel_destination &&
        !each.tunnel_destination->v6) {
      each.type = "IF_TUNNEL_GRE4";
    }
    if (each.type == "IF_TE_TUNNEL" && !each.addresses.empty()) each.type = "IF_TUNNEL_UNKNOWN";
    if (!each.aggregate.empty()) members.push_back(&each);
  }
  for (Interface* member : members) {
    const Interface& aggregate = all[member->aggregate];
    if (os == "NXOS" || os == "ARISTA_EOS") follow_aggregate(*member, aggregate);
  }
}

}  // namespace trawl::ingest::cisco
