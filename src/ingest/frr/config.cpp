#include "ingest/frr/config.h"

#include <algorithm>

#include "base/number_text.h"
#include "ingest/cisco/config.h"
#include "ingest/config/name_ranges.h"
#include "ingest/frr/bridge.h"
#include "ingest/frr/nvue.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest::frr {
namespace {

/// What holds across the stanzas of /etc/network/interfaces.
struct Bridges {
  std::map<const Interface*, std::vector<std::string>> ports;
  std::vector<const Interface*> vlan_aware;
};

struct Stanza {
  Reading& reading;
  Bridges& bridges;
  Interface& self;
  std::optional<IpSubnet> bare_address;  ///< One that waits for its `netmask`.
  std::optional<int> netmask;
};

/// Names such as `swp1 swp2` or `glob swp1-4`.
std::vector<std::string> member_names(const Reading& reading, Match& m) {
  std::vector<std::string> names;
  while (!m.rest.empty() && m.rest.peek() != "none") {
    const bool is_regex = m.rest.take("regex");
    const bool is_glob = m.rest.take("glob");
    const std::string word(m.rest.take());
    const auto some = is_glob ? names_in_list(word) : std::vector{word};
    if (is_regex || !some) {
      reading.report(m.statement, "expected names of interfaces, or a range");
    } else {
      names.insert(names.end(), some->begin(), some->end());
    }
  }
  return names;
}

void read_bond(Stanza& stanza, Match& m) {
  stanza.self.type = "IF_AGGREGATE";
  for (const std::string& name : member_names(stanza.reading, m)) {
    stanza.reading.model.interfaces[name].aggregate = stanza.self.name;
  }
}

void read_bridge(Stanza& stanza, Match& m) {
  stanza.self.type = "IF_BRIDGE";
  for (std::string& name : member_names(stanza.reading, m)) {
    stanza.reading.model.interfaces[name].bridge = stanza.self.name;
    stanza.bridges.ports[&stanza.self].push_back(std::move(name));
  }
}

void add_vlans(Stanza& stanza, Match& m) {
  std::optional<NumberSet>& vlans = stanza.self.switched().trunk_vlans;
  const std::optional<NumberSet> listed = stanza.reading.vlans(m.statement, m.rest.text());
  if (listed) (vlans ? *vlans : vlans.emplace()).add(*listed);
}

void add_gateway_addresses(Stanza& stanza, Match& m) {
  const std::optional<uint32_t> group = m.rest.take_number();
  if (!group) m.rest.take();
  while (const std::optional<IpSubnet> shared = m.rest.take_prefix_or_host()) {
    if (!group) {
      stanza.self.gateway_addresses.push_back(*shared);
      continue;
    }
    stanza.self.fhrp_group(FhrpGroup::Protocol::kVrrp, shared->address.v6, *group)
        .addresses.push_back(shared->address);
  }
}

void add_addresses(Stanza& stanza, Match& m) {
  if (m.word().find('/') == std::string_view::npos && m.rest.empty()) {
    if (stanza.bare_address) stanza.self.addresses.push_back(*stanza.bare_address);
    stanza.bare_address = m.prefix();
    return;
  }
  stanza.self.addresses.push_back(m.prefix());
  while (const auto next = m.rest.take_prefix()) stanza.self.addresses.push_back(*next);
}

void set_netmask(Stanza& stanza, Match& m) {
  const std::optional<IpAddress> mask = m.rest.take_address();
  const std::optional<uint32_t> length = m.rest.take_number(128);
  stanza.netmask = mask ? mask_length(mask->bits) : std::optional<int>(length);
  if (!stanza.netmask) stanza.reading.report(m.statement, "expected a mask");
}

const Rules<Stanza>& stanza_rules() {
  static const Rules<Stanza> kRules{
      {"address {host}", add_addresses},
      {"netmask", set_netmask},
      {"address-virtual|vrrp", add_gateway_addresses},
      {"alias", [](Stanza& s, Match& m) { s.self.description = m.rest.text(); }},
      {"mtu {number}", [](Stanza& s, Match& m) { s.self.mtu = m.number(); }},
      {"link-down yes", [](Stanza& s, Match&) { s.self.enabled = false; }},
      {"hwaddress [ether] {word}",
       [](Stanza& s, Match& m) { s.self.mac = parse_mac_address(m.word()); }},
      {"vrf {word}", [](Stanza& s, Match& m) { s.self.vrf = m.word(); }},
      {"vrf-table", [](Stanza& s, Match&) { s.self.vrf = s.self.name; }},
      {"bond-slaves|bond_slaves|slaves", read_bond},
      {"bridge-ports|bridge_ports", read_bridge},
      {"bridge-vlan-aware yes", [](Stanza& s, Match&) { s.bridges.vlan_aware.push_back(&s.self); }},
      {"bridge-vids", add_vlans},
      {"bridge-pvid {vlan}",
       [](Stanza& s, Match& m) { s.self.switched().native_vlan = m.number(); }},
      {"bridge-access {vlan}",
       [](Stanza& s, Match& m) { s.self.switched().access_vlan = m.number(); }},
      {"vlan-id {vlan}", [](Stanza& s, Match& m) { s.self.vlan = m.number(); }},
      {"vxlan-id|bridge-vlan-vni-map", [](Stanza& s, Match&) { s.self.type = "IF_TUNNEL_VXLAN"; }},
      {"vxlan-local-tunnelip {address}",
       [](Stanza& s, Match& m) { s.self.tunnel_source = m.address(); }},
  };
  return kRules;
}

void read_stanza(Reading& reading, Bridges& bridges, const Statement& heading,
                 std::span<const Statement> options) {
  // `eth0:1` is a label for a further address of eth0.
  const std::string_view label = heading.words.peek(1);
  Stanza stanza{reading, bridges, reading.model.interfaces[label.substr(0, label.find(':'))]};
  Interface& self = stanza.self;
  self.lines.push_back(heading.line);
  if (!parent_name(self.name).empty()) self.vlan = parse_integer(trailing_number(self.name));
  for (const Statement& option : options) stanza_rules().apply(stanza, option);
  if (const std::optional<IpSubnet> bare = stanza.bare_address) {
    self.addresses.push_back({bare->address, std::min(stanza.netmask.value_or(128), bare->length)});
  }
  for (Statement option : options) {
    if (!option.words.take("gateway")) continue;
    const NextHop hop{
        .protocol = "STATIC", .address = option.words.take_address(), .interface = self.name};
    if (!hop.address) reading.report(option, "expected an IP address");
    if (hop.address) reading.model.vrf(self.vrf).static_routes.add({{hop.address->v6}}, hop);
  }
}

/// Options need not be indented, so a stanza lasts until a line of these.
constexpr std::string_view kEndsStanza =
    "iface|auto|allow-hotplug|source|source-directory|mapping|frr|hostname|interface|router|line|!";

void read_interfaces_file(const StatementTree& tree, Reading& reading) {
  const std::span<const Statement> all = tree.root().beneath;
  const auto ends = [](const Statement& each) { return is_one_of(each.words.peek(), kEndsStanza); };
  Bridges bridges;
  for (auto next = all.begin(); next != all.end();) {
    const Statement& heading = *next++;
    if (heading.words.peek() != "iface" || heading.words.peek(1).empty()) continue;
    const auto end = std::find_if(next, all.end(), ends);
    read_stanza(reading, bridges, heading, {next, end});
    next = end;
  }
  for (const Interface* bridge : bridges.vlan_aware) {
    settle_bridge(reading.model, *bridge, bridges.ports[bridge]);
  }
  for (Interface& each : reading.model.interfaces) {
    if (each.type == "IF_BRIDGE") each.switchport.reset();
  }
  const auto unread = std::ranges::find_if(all, [](const Statement& each) {
    return each.words.peek() == "net" && each.words.peek(1) == "add";
  });
  if (unread != all.end()) {
    reading.report(*unread, "NCLU commands are not modelled; add frr.conf and interfaces");
  }
}

}  // namespace

void read_config(std::string_view text, Reading& reading) {
  cisco::read_config(text, reading);
  const StatementTree tree(pattern::ConfigStyle::kPlain, text);
  read_interfaces_file(tree, reading);
  read_nvue(tree, reading);
}

}  // namespace trawl::ingest::frr
