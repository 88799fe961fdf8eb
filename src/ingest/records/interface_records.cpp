#include "ingest/records/interface_records.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ingest/model/interface_layout.h"
#include "ingest/model/interface_name.h"
#include "ingest/records/shared_records.h"

namespace trawl::ingest {
namespace {

constexpr auto kSpeeds = std::to_array<std::pair<int64_t, Constant>>({
    {10, "SPEED_10MB"},
    {100, "SPEED_100MB"},
    {1'000, "SPEED_1GB"},
    {2'500, "SPEED_2500MB"},
    {5'000, "SPEED_5GB"},
    {10'000, "SPEED_10GB"},
    {25'000, "SPEED_25GB"},
    {40'000, "SPEED_40GB"},
    {50'000, "SPEED_50GB"},
    {100'000, "SPEED_100GB"},
});

Constant speed_constant(std::optional<int64_t> mbps) {
  for (const auto& [speed, constant] : kSpeeds) {
    if (speed == mbps) return constant;
  }
  return {};
}

/// A virtual address takes the length of the interface's subnet that holds it.
IpSubnet with_length(const IpAddress& address, const Interface& interface) {
  for (const IpSubnet& own : interface.addresses) {
    if (own.first() <= address && address <= own.last()) return {address, own.length};
  }
  return {address, address.width()};
}

/// The interfaces that refer to a port.
struct Relatives {
  std::vector<const Interface*> units;
  std::vector<const Interface*> members;
};

class InterfaceRecords {
 public:
  InterfaceRecords(const DeviceModel& model, uint32_t first_line, Arena& arena)
      : all_(model.interfaces),
        cisco_names_(model.os.starts_with("IOS") || model.os == "NXOS" || model.os == "ARISTA_EOS"),
        first_line_(first_line),
        arena_(arena) {}

  std::vector<Word> build() {
    std::vector<const Interface*> ports;
    for (const Interface& each : all_) {
      const Interface* port = port_of(all_, each);
      (port != nullptr ? relatives_[port].units : ports).push_back(&each);
      for (const std::string* group : {&each.aggregate, &each.bridge}) {
        if (!group->empty()) relatives_[all_.find(*group)].members.push_back(&each);
      }
    }
    std::vector<Word> records;
    records.reserve(ports.size());
    const Relatives none;
    for (const Interface* port : ports) {
      const auto found = relatives_.find(port);
      records.push_back(iface(*port, found != relatives_.end() ? found->second : none));
    }
    return records;
  }

 private:
  RecordBuilder record(SchemaName type) { return {type, arena_}; }

  Word iface(const Interface& port, const Relatives& relatives) {
    RecordBuilder iface = record("Iface");
    set_common_fields(iface, port, port.enabled.value_or(true));
    SourceLines lines = port.lines;
    Constant layer = layer_of(port);
    std::vector<Word> subinterfaces;
    if (is_own_subinterface(port)) subinterfaces.push_back(subinterface(port, port));
    for (const Interface* unit : relatives.units) {
      subinterfaces.push_back(subinterface(*unit, port));
      lines.insert(lines.end(), unit->lines.begin(), unit->lines.end());
      if (layer.empty()) layer = layer_of(*unit);
    }
    set_source_lines(iface, std::move(lines), first_line_);
    set_address_holder(iface, port, relatives);
    if (port.type == "IF_AGGREGATE") iface.set("aggregation", aggregation(port, relatives));
    return iface.set_constant("interfaceType", port.type)
        .set_constant("layer", layer)
        .set_number("mtu", port.mtu)
        .set_list("subinterfaces", subinterfaces)
        .set("ethernet", ethernet(port))
        .set_each("links", port.links, [&](const PortLink& each) { return link(each); })
        .set("cdp", discovered(port.cdp))
        .set("lldp", discovered(port.lldp))
        .build();
  }

  Word subinterface(const Interface& unit, const Interface& port) {
    RecordBuilder sub = record("SubInterface");
    set_common_fields(sub, unit, unit.enabled.value_or(true) && port.enabled.value_or(true));
    set_source_lines(sub, unit.lines, first_line_);
    const Constant layer = layer_of(unit);
    if (layer != "L2") sub.set_text("networkInstanceName", vrf_name(unit));
    return sub.set_constant("layer", layer)
        .set("vlan", tag(unit))
        .set("ipv4", ip_info(unit, false))
        .set("ipv6", ip_info(unit, true))
        .build();
  }

  void set_common_fields(RecordBuilder& target, const Interface& interface, bool enabled) {
    target.set_text("name", interface.name)
        .set("aliases", aliases(interface))
        .set_known_text("description", interface.description)
        .set_constant("adminStatus", enabled ? "UP" : "DOWN")
        .set_constant("operStatus", interface.oper_status);
    if (interface.inbound_acls.empty() && interface.outbound_acls.empty()) return;
    target.set("acls", record("IfaceAcls")
                           .set_texts("inboundAclNames", interface.inbound_acls)
                           .set_texts("outboundAclNames", interface.outbound_acls)
                           .build());
  }

  Word aliases(const Interface& interface) {
    if (std::exchange(aliased_, &interface) == &interface) return aliases_;
    Word* const words =
        arena_.allocate<Word>(1 + kMostCiscoSpellings + interface.other_spellings.size());
    size_t count = 0;
    const auto add = [&](std::string_view name) {
      const auto is_name = [&](Word known) { return bytes_of(known) == name; };
      if (std::none_of(words, words + count, is_name)) words[count++] = make_bytes(arena_, name);
    };
    add(interface.name);
    if (cisco_names_) for_each_cisco_spelling(interface.name, add);
    for (const std::string& spelling : interface.other_spellings) add(spelling);
    return aliases_ = make_list(arena_, {words, count});
  }

  void set_address_holder(RecordBuilder& iface, const Interface& port, const Relatives& relatives) {
    const auto finish = [&](RecordBuilder& holder) {
      return holder.set("ipv4", ip_info(port, false))
          .set("ipv6", ip_info(port, true))
          .set_text("networkInstanceName", vrf_name(port))
          .build();
    };
    switch (address_holder(port)) {
      case AddressHolder::kSubinterface: break;
      case AddressHolder::kRoutedVlan:
        iface.set("routedVlan", finish(record("RoutedVlan").set_number("vlan", port.vlan)));
        break;
      case AddressHolder::kBridge:
        iface.set("bridge", finish(record("Bridge")
                                       .set_number("vlan", port.vlan)
                                       .set_each("memberNames", relatives.members, name_maker())));
        break;
      case AddressHolder::kTunnel:
        iface.set("tunnel", finish(record("Tunnel")
                                       .set_address("src", port.tunnel_source)
                                       .set_address("dst", port.tunnel_destination)));
        break;
    }
  }

  std::function<Word(const Interface*)> name_maker() {
    return [this](const Interface* interface) { return make_bytes(arena_, interface->name); };
  }

  Word aggregation(const Interface& port, const Relatives& relatives) {
    std::vector<const Interface*> active = relatives.members;
    std::erase_if(active, [](const Interface* member) {
      const bool may_be_up = member->oper_status.empty() || member->oper_status == "UP";
      return !member->bundled.value_or(may_be_up && member->enabled.value_or(true));
    });
    return record("Aggregation")
        .set_each("memberNames", active, name_maker())
        .set_each("configuredMemberNames", relatives.members, name_maker())
        .set("switchedVlan", switched_vlan(port))
        .build();
  }

  Word ethernet(const Interface& port) {
    RecordBuilder ethernet = record("Ethernet");
    if (port.mac) ethernet.set("macAddress", static_cast<Word>(port.mac->bits));
    if (!port.aggregate.empty()) {
      ethernet.set_text("aggregateId", place_of(all_, port.aggregate).iface);
    }
    return ethernet.set_constant("negotiatedDuplexMode", port.duplex)
        .set_constant("negotiatedPortSpeed", speed_constant(port.speed_mbps))
        .set_number("speedMbps", port.speed_mbps)
        .set("switchedVlan", switched_vlan(port))
        .build();
  }

  Word switched_vlan(const Interface& port) {
    if (!port.switchport) return kNull;
    const Switchport& switchport = *port.switchport;
    RecordBuilder vlans = record("SwitchedVlan");
    vlans.set_constant("interfaceMode", switchport.mode);
    if (switchport.mode != "TRUNK") {
      vlans.set_number("accessVlan", switchport.access_vlan)
          .set_number("voiceVlan", switchport.voice_vlan);
    }
    if (switchport.mode != "ACCESS") {
      vlans.set_number("nativeVlan", switchport.native_vlan);
      if (switchport.trunk_vlans) set_trunk_vlans(vlans, *switchport.trunk_vlans);
    }
    return vlans.build();
  }

  void set_trunk_vlans(RecordBuilder& vlans, const NumberSet& allowed) {
    static const Word kId = constant_of("VlanIdOrRange", "ID");
    static const Word kRange = constant_of("VlanIdOrRange", "RANGE");
    // An empty list would allow all, so "none" is VLAN 0, which no frame belongs to.
    const NumberSet& listed = allowed.empty() ? NumberSet(0, 0) : allowed;
    vlans.set_each("trunkVlans", listed.ranges(), [&](NumberRange range) {
      if (range.first == range.last) return make_alternative(arena_, kId, range.first);
      return make_alternative(arena_, kRange, range_record("VlanPair", range, arena_));
    });
  }

  Word tag(const Interface& unit) {
    static const Word kSingle = constant_of("SubInterfaceVlan", "VLAN_ID");
    static const Word kDouble = constant_of("SubInterfaceVlan", "QINQ_ID");
    if (!unit.vlan) return kNull;
    if (!unit.inner_vlan)
      return make_alternative(arena_, kSingle, make_integer(arena_, *unit.vlan));
    const std::string both = fmt::format("{}.{}", *unit.vlan, *unit.inner_vlan);
    return make_alternative(arena_, kDouble, make_bytes(arena_, both));
  }

  Word ip_info(const Interface& interface, bool v6) {
    const auto is_of_family = [v6](const auto& each) { return each.address.v6 == v6; };
    const bool is_blank = interface.gateway_addresses.empty() && interface.fhrp_groups.empty() &&
                          interface.multicast_mode.empty() &&
                          std::ranges::none_of(interface.addresses, is_of_family) &&
                          std::ranges::none_of(interface.neighbors, is_of_family);
    if (is_blank) return kNull;
    std::vector<IpSubnet> shared;
    shared.reserve(interface.gateway_addresses.size());
    for (const IpSubnet& each : interface.gateway_addresses) {
      shared.push_back(each.host_mask() == 0 ? with_length(each.address, interface) : each);
    }
    for (const FhrpGroup& group : interface.fhrp_groups) {
      for (const IpAddress& each : group.addresses) shared.push_back(with_length(each, interface));
    }
    RecordBuilder info = record(v6 ? "IfaceIpv6Info" : "IfaceIpv4Info");
    set_addresses(info, "addresses", interface.addresses, v6);
    set_addresses(info, "fhrpAddresses", shared, v6);
    info.set_each("neighbors", interface.neighbors, [&](const ArpEntry& entry) {
      if (entry.address.v6 != v6) return kNull;
      return arp_entry_({make_address(arena_, entry.address), static_cast<Word>(entry.mac.bits)});
    });
    if (!interface.fhrp_groups.empty()) {
      info.set("fhrp", record("IfaceFhrp")
                           .set("hsrp", fhrp(interface, FhrpGroup::Protocol::kHsrp, v6))
                           .set("vrrp", fhrp(interface, FhrpGroup::Protocol::kVrrp, v6))
                           .build());
    }
    return info.set_constant("multicastMode", v6 ? "" : interface.multicast_mode).build();
  }

  void set_addresses(RecordBuilder& info, SchemaName field, const std::vector<IpSubnet>& addresses,
                     bool v6) {
    std::set<IpAddress> seen;
    const auto repeats = [&](const IpAddress& address) {
      return addresses.size() > 1 && !seen.insert(address).second;
    };
    info.set_each(field, addresses, [&](const IpSubnet& each) {
      if (each.address.v6 != v6 || repeats(each.address)) return kNull;
      return record(v6 ? "Ipv6Address" : "Ipv4Address")
          .set_address("ip", each.address)
          .set("prefixLength", each.length)
          .build();
    });
  }

  Word fhrp(const Interface& interface, FhrpGroup::Protocol protocol, bool v6) {
    const auto make = [&](const FhrpGroup& group) {
      if (group.protocol != protocol || group.v6 != v6) return kNull;
      RecordBuilder made = record("IfaceFhrpGroup");
      if (!group.addresses.empty()) made.set_address("virtualAddress", group.addresses.front());
      return made.set_number("virtualRouterId", group.id)
          .set_constant("state", group.state)
          .build();
    };
    return record("IfaceFhrpInfo").set_each("fhrpGroups", interface.fhrp_groups, make).build();
  }

  Word link(const PortLink& far_end) {
    return record("PhysicalLink")
        .set_text("deviceName", far_end.device)
        .set_text("ifaceName", far_end.port)
        .build();
  }

  Word discovered(const std::vector<DiscoveredNeighbor>& neighbors) {
    if (neighbors.empty()) return kNull;
    const auto make = [&](const DiscoveredNeighbor& neighbor) {
      return record("DeviceDiscoveryNeighbor")
          .set_text("deviceName", neighbor.device)
          .set_text("portName", neighbor.port)
          .set_each("capabilities", neighbor.capabilities,
                    [](Constant each) { return constant_of("PeerCapability", each); })
          .build();
    };
    return record("DeviceDiscoveryIfaceInfo").set_each("neighbors", neighbors, make).build();
  }

  const Interfaces& all_;
  bool cisco_names_;
  uint32_t first_line_;
  Arena& arena_;
  RowMaker arp_entry_{"ArpEntry", {"ip", "linkLayerAddress"}, arena_};
  const Interface* aliased_ = nullptr;  ///< A port and its own subinterface come in a row.
  Word aliases_ = kNull;
  std::unordered_map<const Interface*, Relatives> relatives_;
};

}  // namespace

std::vector<Word> interface_records(const DeviceModel& model, uint32_t first_line, Arena& arena) {
  return InterfaceRecords(model, first_line, arena).build();
}

}  // namespace trawl::ingest
