#include <algorithm>
#include <set>

#include "base/number_text.h"
#include "ingest/model/interface_name.h"
#include "ingest/show/shapes.h"
#include "ingest/show/topics.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

constexpr auto kOperStatuses = std::to_array<Meaning>({
    {"up connected", "UP"},
    {"lowerlayerdown", "LOWER_LAYER_DOWN"},
    {"notpresent sfpabsent xcvrabsen*", "NOT_PRESENT"},
    {"dormant standby", "DORMANT"},
    {"testing", "TESTING"},
    {"down* admin* notconn* disabled err* inactive suspend* nooper* linkflap* shutdown", "DOWN"},
});

constexpr auto kDuplexModes = std::to_array<Meaning>({
    {"full* a-full duplexfull", "FULL"},
    {"half* a-half duplexhalf", "HALF"},
});

constexpr auto kSwitchportModes = std::to_array<Meaning>({
    {"trunk*", "TRUNK"},
    {"access static* dot1q-tunnel tunnel", "ACCESS"},
});

constexpr auto kFhrpStates = std::to_array<Meaning>({
    {"active master", "MASTER"},
    {"standby backup", "BACKUP"},
    {"*", "OTHER"},
});

bool is_link_local(const IpAddress& address) {
  constexpr AddressBits kFirstTenBits = 0xfe80 >> 6;
  return address.v6 && address.bits >> (128 - 10) == kFirstTenBits;
}

bool has_address(const std::vector<IpSubnet>& subnets, const IpAddress& address) {
  return std::ranges::count(subnets, address, &IpSubnet::address) > 0;
}

bool is_shared(const Interface& interface, const IpAddress& address) {
  return has_address(interface.gateway_addresses, address) ||
         std::ranges::any_of(interface.fhrp_groups, [&](const FhrpGroup& group) {
           return std::ranges::count(group.addresses, address) > 0;
         });
}

std::optional<int64_t> vlan_of(const Row& row, Field field) {
  const std::optional<int64_t> vlan = row.number(field);
  return vlan >= 1 && vlan <= kLastVlan ? vlan : std::nullopt;
}

void read_state(const Row& row, Interface& interface) {
  if (is_among(row["admin"], "up enabled connected notconn* err*")) interface.enabled = true;
  if (is_among(row["admin"], "down disabled admin*")) interface.enabled = false;
  if (row.has("up")) interface.oper_status = "UP";
  if (row.has("down")) interface.oper_status = "DOWN";
  update(interface.oper_status, meaning_of(row["oper"], kOperStatuses));
  // A table's column may cut a description short, so the first that is known stays.
  if (interface.description.empty() && row["description"] != "--") {
    interface.description = row["description"];
  }
  update(interface.tunnel_source, row.address("tunnel_source"));
  update(interface.tunnel_destination, row.address("tunnel_destination"));
}

void read_link(const Row& row, Constant os, Interface& interface) {
  constexpr int64_t kEthernetHeader = 14;
  constexpr int64_t kTag = 4;
  const std::optional<MacAddress> mac = parse_mac_address(row["mac"]);
  if (mac && mac->bits != 0) interface.mac = mac;
  const bool is_unit = !parent_name(interface.name).empty();
  if (is_unit) {
    update(interface.vlan, vlan_of(row, "vlan"));
    update(interface.inner_vlan, vlan_of(row, "inner_vlan"));
  }
  // Of the systems that print an MTU alike, IOS XR and Junos count the frame's header.
  if (const std::optional<int64_t> frame = parse_integer(row["mtu"]); frame > 0) {
    const int64_t tags = is_unit ? row.has("vlan") + row.has("inner_vlan") : 0;
    const bool counts_header = os == "IOS_XR" || (os == "JUNOS" && !is_unit);
    const bool framed = counts_header && (mac || interface.type == "IF_ETHERNET" ||
                                          interface.type == "IF_AGGREGATE");
    interface.mtu = *frame - (framed ? kEthernetHeader + tags * kTag : 0);
  }
  update(interface.duplex, meaning_of(row["duplex"], kDuplexModes));
  // An aggregate's speed is printed as that of one member, and its bandwidth as the sum.
  if (interface.type == "IF_AGGREGATE" && interface.oper_status == "UP" && row.has("kilobits")) {
    update(interface.speed_mbps, parse_speed(std::string(row["kilobits"]) + 'k'));
  } else if (interface.type != "IF_AGGREGATE" || !interface.speed_mbps) {
    update(interface.speed_mbps, parse_speed(row["speed"]));
  }
  if (row.has("bits")) update(interface.speed_mbps, parse_speed(std::string(row["bits"]) + 'b'));
}

void read_switchport(const Row& row, Interface& interface) {
  if (is_among(row["mode"], "routed")) interface.switchport.reset();
  const Constant mode = meaning_of(row["mode"], kSwitchportModes);
  if (!mode.empty()) interface.switched().mode = mode;
  if (row["mode"] == "untagged") {
    // A status table gives a VLAN for a trunk that is down, too.
    if (interface.switched().mode == "TRUNK") return;
    interface.switched().mode = "ACCESS";
  }
  if (!interface.switchport) return;
  Switchport& port = *interface.switchport;
  update(port.access_vlan, vlan_of(row, "access_vlan"));
  update(port.native_vlan, vlan_of(row, "native_vlan"));
  update(port.voice_vlan, vlan_of(row, "voice_vlan"));
  if (is_among(row["trunk_vlans"], "all 1-4094 1-4095")) {
    port.trunk_vlans.reset();
  } else if (is_among(row["trunk_vlans"], "none")) {
    port.trunk_vlans.emplace();
  } else {
    update(port.trunk_vlans, row.read("trunk_vlans", parse_vlans, "a list of VLANs"));
  }
  const std::optional<NumberSet> more = row.read("more_vlans", parse_vlans, "a list of VLANs");
  if (more && port.trunk_vlans) port.trunk_vlans->add(*more);
}

std::string_view port_of_unit(std::string_view name) {
  return parent_name(name).empty() ? name : parent_name(name);
}

class InterfaceSink {
 public:
  explicit InterfaceSink(Target& target) : target_(target) {}

  void operator()(const Row& row) {
    Interface* interface = target_.interface(row);
    if (interface == nullptr) return;
    read_state(row, *interface);
    read_link(row, target_.model.os, *interface);
    read_switchport(row, *interface);
    read_addresses(row, *interface);
    read_aggregate(row, *interface);
  }

 private:
  void read_addresses(const Row& row, Interface& interface) {
    // Junos gives addresses of its own to internal links, whose names vary with the model.
    const bool internal =
        target_.model.os == "JUNOS" && target_.device.has_config && interface.lines.empty();
    if (internal || row.has("borrowed")) return;
    const std::optional<IpSubnet> subnet = address_in(row);
    if (!subnet || subnet->address.bits == 0 || is_link_local(subnet->address)) return;
    if (is_shared(interface, subnet->address) ||
        has_address(interface.addresses, subnet->address)) {
      return;
    }
    (row.has("shared") ? interface.gateway_addresses : interface.addresses).push_back(*subnet);
  }

  std::optional<IpSubnet> address_in(const Row& row) {
    if (row["address"].find('/') != std::string_view::npos) return row.subnet("address");
    const std::optional<IpAddress> address = row.address("address");
    if (!address || is_link_local(*address)) return std::nullopt;
    if (!row.has("length")) {
      if (!is_known(*address)) {
        row.report("address", "was left out: neither this output nor any other gives its length");
      }
      return std::nullopt;
    }
    const int64_t length = parse_prefix_length(row["length"]).value_or(address->width());
    if (length >= 0 && length <= address->width())
      return IpSubnet{*address, static_cast<int>(length)};
    row.report("length", "is not a prefix length");
    return std::nullopt;
  }

  bool is_known(const IpAddress& address) {
    if (known_.empty()) {
      known_.emplace();
      for (const Interface& interface : target_.model.interfaces) {
        for (const IpSubnet& own : interface.addresses) known_.insert(own.address);
        for (const IpSubnet& shared : interface.gateway_addresses) known_.insert(shared.address);
      }
    }
    return known_.contains(address);
  }

  void read_aggregate(const Row& row, Interface& interface) {
    if (row.has("aggregate")) {
      join(port_of_unit(interface.name), port_of_unit(row["aggregate"]), row["bundled"]);
    }
    for (std::string_view rest = row["ports"], item; !(item = take_item(rest)).empty();) {
      // `Gi0/1(P)` is bundled, and `Gi0/2(D)` is not.
      const size_t flag = item.find('(');
      join(item.substr(0, flag), interface.name,
           flag == item.npos ? row["bundled"] : item.substr(flag + 1));
    }
  }

  void join(std::string_view member_name, std::string_view aggregate_name, std::string_view state) {
    // EOS lists the ports of an MLAG peer too.
    if (is_among(member_name, "peer* pet*")) return;
    Interface* aggregate = target_.interface_named(std::string(aggregate_name));
    Interface* member = target_.interface_named(std::string(member_name));
    if (member == nullptr || aggregate == nullptr) return;
    member->aggregate = aggregate->name;
    if (state.empty()) return;
    member->bundled = state.starts_with('P') || is_among(state, "yes active bndl* collecting*");
  }

  Target& target_;
  std::set<IpAddress> known_;
};

void read_group(const Row& row, Target& target, FhrpGroup::Protocol protocol) {
  const std::optional<int64_t> id = row.number("group");
  Interface* interface = id ? target.interface(row) : nullptr;
  if (interface == nullptr || !id) return;
  std::optional<IpAddress> address = row.address("address");
  if (address && !address->v6 && is_among(row["type"], "v6")) address.reset();
  const bool v6 = address ? address->v6 : is_among(row["type"], "ipv6 v6") || target.request.v6;
  FhrpGroup& group = interface->fhrp_group(protocol, v6, *id);
  update(group.state, meaning_of(row["state"], kFhrpStates));
  if (address && std::ranges::count(group.addresses, *address) == 0) {
    group.addresses.push_back(*address);
  }
}

}  // namespace

RowSink interface_sink(Target& target) { return InterfaceSink(target); }

RowSink hsrp_sink(Target& target) {
  return [&](const Row& row) { read_group(row, target, FhrpGroup::Protocol::kHsrp); };
}

RowSink vrrp_sink(Target& target) {
  return [&](const Row& row) { read_group(row, target, FhrpGroup::Protocol::kVrrp); };
}

}  // namespace trawl::ingest::show
