#include "ingest/frr/nvue.h"

#include <fmt/core.h>

#include <map>
#include <set>

#include "base/number_text.h"
#include "ingest/config/bgp_peers.h"
#include "ingest/config/name_ranges.h"
#include "ingest/frr/bridge.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest::frr {
namespace {

struct Config {
  Reading& reading;
  BgpPeers peers;
  Bgp shared_bgp;  ///< For each VRF that does not say otherwise.
  std::map<std::string, std::vector<std::string>> bridge_ports;
  /// By VRF, prefix and way: each line tells one more thing about a next hop.
  std::map<std::tuple<std::string_view, IpAddress, int, std::string_view>, NextHop> hops;
  std::set<std::string> reported;

  // What the statement being read is about.
  Interface* port = nullptr;
  std::string_view vrf;
  PeerSettings* peer = nullptr;

  void report_once(const Statement& statement, const std::string& reason) {
    if (reported.insert(reason).second) reading.report(statement, reason);
  }
};

std::string_view unquoted(std::string_view text) {
  const bool quoted = text.size() >= 2 && text.front() == text.back() &&
                      (text.front() == '\'' || text.front() == '"');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

std::vector<std::string> names_of(Config& config, const Match& m) {
  if (m.word().find_first_of(",0123456789") == std::string_view::npos)
    return {std::string(m.word())};
  const auto names = names_in_list(m.word());
  if (!names) config.reading.report(m.statement, "expected names of interfaces, or a range");
  return names.value_or(std::vector<std::string>());
}

void add_vlans(Config& config, Interface& interface, const Match& m) {
  if (m.rest.peek() == "all") return;
  std::optional<NumberSet>& vlans = interface.switched().trunk_vlans;
  const std::optional<NumberSet> listed = config.reading.vlans(m.statement, m.rest.peek());
  if (listed) (vlans ? *vlans : vlans.emplace()).add(*listed);
}

void join_bridge(Config& config, Match& m) {
  static const Rules<Config> kRules{
      {"access {vlan}", [](Config& c, Match& v) { c.port->switched().access_vlan = v.number(); }},
      {"untagged none|auto"},
      {"untagged {vlan}", [](Config& c, Match& v) { c.port->switched().native_vlan = v.number(); }},
      {"vlan", [](Config& c, Match& v) { add_vlans(c, *c.port, v); }},
  };
  if (std::exchange(config.port->bridge, m.word()) != m.word()) {
    config.bridge_ports[config.port->bridge].push_back(config.port->name);
  }
  kRules.apply(config, m.tail());
}

void add_members(Config& config, Match& m) {
  config.port->type = "IF_AGGREGATE";
  for (const std::string& name : names_of(config, m)) {
    config.reading.model.interfaces[name].aggregate = config.port->name;
  }
}

void add_group_address(Config& config, Match& m) {
  config.port->fhrp_group(FhrpGroup::Protocol::kVrrp, m.address(1).v6, m.number())
      .addresses.push_back(m.address(1));
}

void read_interface(Config& config, Match& m) {
  static const Rules<Config> kRules{
      {"ip|ipv4|ipv6 address dhcp|dhcp6", [](Config& c, Match&) { c.port->layer = "L3"; }},
      {"ip|ipv4|ipv6 address {host}",
       [](Config& c, Match& v) { c.port->addresses.push_back(v.prefix()); }},
      {"ip|ipv4|ipv6 vrr address {host}",
       [](Config& c, Match& v) { c.port->gateway_addresses.push_back(v.prefix()); }},
      {"ip|ipv4|ipv6 vrrp virtual-router {number} address {address}", add_group_address},
      {"ip|ipv4|ipv6 gateway {address}",
       [](Config& c, Match& v) {
         c.hops[{"", IpAddress{v.address().v6}, 0, v.word()}] = {
             .protocol = "STATIC", .address = v.address(), .interface = c.port->name};
       }},
      {"[ip] vrf {word}",
       [](Config& c, Match& v) { c.port->vrf = v.word() == kDefaultVrf ? "" : v.word(); }},
      {"description", [](Config& c, Match& v) { c.port->description = unquoted(v.rest.text()); }},
      {"link mtu {number}", [](Config& c, Match& v) { c.port->mtu = v.number(); }},
      {"link state {up|down}", [](Config& c, Match& v) { c.port->enabled = v.word() == "up"; }},
      {"link mac-address {word}",
       [](Config& c, Match& v) { c.port->mac = parse_mac_address(v.word()); }},
      {"type svi", [](Config& c, Match&) { c.port->type = "IF_ROUTED_VLAN"; }},
      {"vlan {vlan}", [](Config& c, Match& v) { c.port->vlan = v.number(); }},
      {"bond member {word}", add_members},
      {"bridge domain {word}", join_bridge},
      {"router ospf area {area}", [](Config& c, Match& v) { c.port->ospf_area = v.number(); }},
      {"router ospf cost auto"},
      {"router ospf cost {number}", [](Config& c, Match& v) { c.port->ospf_cost = v.number(); }},
      {"acl {word} inbound",
       [](Config& c, Match& v) { c.port->inbound_acls.emplace_back(v.word()); }},
      {"acl {word} outbound",
       [](Config& c, Match& v) { c.port->outbound_acls.emplace_back(v.word()); }},
  };
  for (const std::string& name : names_of(config, m)) {
    config.port = &config.reading.model.interfaces[name];
    add_line(config.port->lines, m.statement.line);
    if (!config.port->vlan && !parent_name(name).empty())
      config.port->vlan = parse_integer(trailing_number(name));
    kRules.apply(config, m.tail());
  }
}

Interface& bridge_named(Config& config, const Match& m) {
  Interface& bridge = config.reading.model.interfaces[m.word()];
  bridge.type = "IF_BRIDGE";
  add_line(bridge.lines, m.statement.line);
  config.bridge_ports[bridge.name];
  return bridge;
}

void read_peer(Config& config, PeerSettings& settings, const Statement& statement) {
  static const Rules<Config> kRules{
      {"remote-as internal", [](Config& c, Match&) { c.peer->peer_type = "INTERNAL"; }},
      {"remote-as external", [](Config& c, Match&) { c.peer->peer_type = "EXTERNAL"; }},
      {"remote-as auto|none"},
      {"remote-as {as}", [](Config& c, Match& m) { c.peer->peer_as = m.number(); }},
      {"local-as asn {as}", [](Config& c, Match& m) { c.peer->local_as = m.number(); }},
      {"description", [](Config& c, Match& m) { c.peer->description = unquoted(m.rest.text()); }},
      {"shutdown on|enabled", [](Config& c, Match&) { c.peer->enabled = false; }},
      {"enable|state off|disabled", [](Config& c, Match&) { c.peer->enabled = false; }},
      {"peer-group {word}", [](Config& c, Match& m) { c.peer->parents.emplace_back(m.word()); }},
      {"update-source {address}", [](Config& c, Match& m) { c.peer->local_address = m.address(); }},
      {"update-source {word}", [](Config& c, Match& m) { c.peer->update_source = m.word(); }},
  };
  config.peer = &settings;
  kRules.apply(config, statement);
}

void read_neighbor(Config& config, Match& m) {
  config.reading.model.vrf(config.vrf).bgp_process();
  const std::optional<IpAddress> address = parse_peer_address(m.word());
  if (!address) {
    return config.report_once(
        m.statement,
        fmt::format("the BGP neighbour on {} is listed only if show output has its address",
                    m.word()));
  }
  PeerSettings& neighbor = config.peers.neighbor(config.vrf, *address);
  add_line(neighbor.lines, m.statement.line);
  read_peer(config, neighbor, m.tail());
}

void read_process(Bgp& bgp, Words words) {
  if (words.take("autonomous-system")) bgp.as_number = parse_as_number(words.peek());
  if (words.take("router-id")) bgp.router_id = words.take_address();
}

void read_route(Config& config, Match& m) {
  NextHop& hop = config.hops[{config.vrf, m.address(), m.prefix().length, m.word(2)}];
  hop.protocol = "STATIC";
  hop.address = parse_ip_address(m.word(2));
  if (is_one_of(m.word(2), "blackhole|reject")) {
    hop.type = "DROP";
  } else if (!hop.address) {
    hop.interface = m.word(2);
  }
  if (m.rest.take("interface")) hop.interface = m.rest.peek();
  if (m.rest.take("vrf")) hop.vrf = m.rest.peek();
}

void add_loopback_address(Config& config, Match& m) {
  Interface& loopback = config.reading.model.interfaces[config.vrf];
  loopback.vrf = config.vrf;
  loopback.addresses.push_back(m.prefix());
  add_line(loopback.lines, m.statement.line);
}

void read_vrf(Config& config, Match& m) {
  static const Rules<Config> kRules{
      {"loopback ip|ipv4|ipv6 address {host}", add_loopback_address},
      {"router static {prefix} [distance {number}] via {word}", read_route},
      {"router bgp neighbor|peer {word}", read_neighbor},
      {"router bgp peer-group {word}",
       [](Config& c, Match& v) { read_peer(c, c.peers.group(c.vrf, v.word()), v.tail()); }},
      {"router bgp",
       [](Config& c, Match& v) { read_process(c.reading.model.vrf(c.vrf).bgp_process(), v.rest); }},
      {"router ospf area {area}",
       [](Config& c, Match& v) { c.reading.model.vrf(c.vrf).ospf_areas[{"", v.number()}]; }},
  };
  config.reading.model.vrf(config.vrf = m.word());
  kRules.apply(config, m.tail());
}

void read_setting(Config& config, const Statement& statement) {
  static const Rules<Config> kRules{
      {"interface {word}", read_interface},
      {"vrf {word}", read_vrf},
      {"bridge domain {word} vlan",
       [](Config& c, Match& m) { add_vlans(c, bridge_named(c, m), m); }},
      {"bridge domain {word} untagged none"},
      {"bridge domain {word} untagged {vlan}",
       [](Config& c, Match& m) { bridge_named(c, m).switched().native_vlan = m.number(1); }},
      {"router bgp", [](Config& c, Match& m) { read_process(c.shared_bgp, m.rest); }},
      {"acl",
       [](Config& c, Match& m) {
         c.report_once(m.statement, "the entries of NVUE's ACLs are not modelled");
       }},
  };
  kRules.apply(config, statement);
}

/// Reads each `key: value`, after the keys above it, as the command that would set it.
void read_keys(Config& config, const Statement& line, std::vector<Token>& path) {
  const size_t outer = path.size();
  Words words = line.words;
  std::string_view key = words.take();
  if (key.ends_with(':')) key.remove_suffix(1);
  path.push_back({unquoted(key), line.line});
  if (!words.empty() && words.peek() != "{}") path.push_back({unquoted(words.text()), line.line});
  if (!words.empty() || line.beneath.empty()) {
    read_setting(config, {Words(path), line.line});
  } else {
    line.for_each_child([&](const Statement& child) { read_keys(config, child, path); });
  }
  path.resize(outer);
}

void finish(Config& config) {
  DeviceModel& model = config.reading.model;
  for (const auto& [name, ports] : config.bridge_ports) {
    Interface& bridge = model.interfaces[name];
    bridge.type = "IF_BRIDGE";
    settle_bridge(model, bridge, ports);
    bridge.switchport.reset();
  }
  for (const auto& [key, hop] : config.hops) {
    // A gateway is in its interface's VRF.
    const auto& [vrf, address, length, way] = key;
    model.vrf(vrf.empty() ? model.interfaces[hop.interface].vrf : vrf)
        .static_routes.add({address, length}, hop);
  }
  for (const Interface& each : model.interfaces) {
    if (each.ospf_area) model.vrf(each.vrf).ospf_areas[{each.ospf_process, each.ospf_area}];
  }
  if (config.shared_bgp.as_number) model.vrf(kDefaultVrf).bgp_process();
  for (auto& [name, vrf] : model.vrfs) {
    if (vrf.bgp && !vrf.bgp->as_number) vrf.bgp->as_number = config.shared_bgp.as_number;
    if (vrf.bgp && !vrf.bgp->router_id) vrf.bgp->router_id = config.shared_bgp.router_id;
  }
  config.peers.add_to(model);
}

}  // namespace

void read_nvue(const StatementTree& tree, Reading& reading) {
  Config config{reading};
  std::vector<Token> path;
  for (Statement line : tree.root().beneath) {
    if (!line.words.take("nv|-")) continue;
    if (line.words.take("set")) {
      read_setting(config, line);
    } else if (line.words.take("set:")) {
      line.for_each_child([&](const Statement& child) { read_keys(config, child, path); });
    } else if (line.words.take("unset|unset:")) {
      reading.report(line, "what is unset stays in the model; use `nv config show`");
    }
  }
  finish(config);
}

}  // namespace trawl::ingest::frr
