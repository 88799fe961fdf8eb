#include "ingest/fortinet/config.h"

#include "ingest/config/bgp_peers.h"

namespace trawl::ingest::fortinet {
namespace {

std::string_view unquoted(std::string_view text) {
  const bool quoted = text.size() > 1 && text.starts_with('"') && text.ends_with('"');
  return quoted ? text.substr(1, text.size() - 2) : text;
}

/// Calls `visit(name, entry)` for each `edit` of a `config` block.
template <class Visit>
void for_each_entry(const Statement& table, Visit visit) {
  table.for_each_child([&](const Statement& entry) {
    if (Words words = entry.words; words.take("edit")) visit(unquoted(words.text()), entry);
  });
}

struct Port {
  Reading& reading;
  Interface& self;
};

void add_members(Port& port, Match& m) {
  while (!m.rest.empty()) {
    port.reading.model.interfaces[unquoted(m.rest.take())].aggregate = port.self.name;
  }
}

void read_interface(Reading& reading, std::string_view name, const Statement& entry) {
  static const Rules<Port> kRules{
      {"set ip|ip6-address {prefix}",
       [](Port& p, Match& m) {
         if (m.address().bits != 0) p.self.addresses.push_back(m.prefix());
       }},
      {"set status down", [](Port& p, Match&) { p.self.enabled = false; }},
      {"set description", [](Port& p, Match& m) { p.self.description = unquoted(m.rest.text()); }},
      {"set mtu {number}", [](Port& p, Match& m) { p.self.mtu = m.number(); }},
      {"set vlanid {vlan}",
       [](Port& p, Match& m) {
         p.self.type = "IF_ROUTED_VLAN";
         p.self.vlan = m.number();
       }},
      {"set type physical", [](Port& p, Match&) { p.self.type = "IF_ETHERNET"; }},
      {"set type loopback", [](Port& p, Match&) { p.self.type = "IF_LOOPBACK"; }},
      {"set type tunnel", [](Port& p, Match&) { p.self.type = "IF_TUNNEL_UNKNOWN"; }},
      {"set type aggregate|redundant", [](Port& p, Match&) { p.self.type = "IF_AGGREGATE"; }},
      {"set member", add_members},
      {"set vdom {word}",
       [](Port& p, Match& m) {
         p.self.vrf = unquoted(m.word()) == "root" ? "" : unquoted(m.word());
       }},
  };
  Port port{reading, reading.model.interfaces[name]};
  port.self.lines.push_back(entry.line);
  // Secondary and IPv6 addresses lie in tables of their own.
  for (const Statement& setting : entry.beneath) {
    if (setting.words.peek(1).starts_with("ip")) kRules.apply(port, setting);
  }
  entry.for_each_child([&](const Statement& setting) {
    if (!setting.words.peek(1).starts_with("ip")) kRules.apply(port, setting);
  });
}

struct Route {
  Reading& reading;
  std::optional<IpSubnet> prefix;
  NextHop hop{.protocol = "STATIC"};
};

void read_route(Reading& reading, std::string_view vrf, bool v6, const Statement& entry) {
  static const Rules<Route> kRules{
      {"set dst {prefix}", [](Route& r, Match& m) { r.prefix = m.prefix(); }},
      {"set gateway {address}", [](Route& r, Match& m) { r.hop.address = m.address(); }},
      {"set device", [](Route& r, Match& m) { r.hop.interface = unquoted(m.rest.text()); }},
      {"set blackhole enable", [](Route& r, Match&) { r.hop.type = "DROP"; }},
  };
  Route route{reading};
  bool is_default = true;
  for (const Statement& setting : entry.beneath) {
    if (setting.words.text() == "set status disable") return;
    if (is_one_of(setting.words.peek(1), "dst|dstaddr|internet-service")) is_default = false;
    kRules.apply(route, setting);
  }
  if (is_default) route.prefix = IpSubnet{{v6}};
  if (!route.prefix) return reading.report(entry, "this route has no prefix that can be read");
  reading.model.vrf(vrf).static_routes.add(*route.prefix, route.hop);
}

struct Peer {
  Reading& reading;
  BgpNeighbor& self;
};

void read_neighbor(Reading& reading, Bgp& bgp, std::string_view name, const Statement& entry) {
  static const Rules<Peer> kRules{
      {"set remote-as {as}", [](Peer& p, Match& m) { p.self.peer_as = m.number(); }},
      {"set shutdown enable", [](Peer& p, Match&) { p.self.enabled = false; }},
      {"set description", [](Peer& p, Match& m) { p.self.description = unquoted(m.rest.text()); }},
  };
  const std::optional<IpAddress> address = parse_peer_address(name);
  if (!address) return reading.report(entry, "expected an IP address");
  Peer peer{reading, bgp.neighbors[*address]};
  peer.self.lines.push_back(entry.line);
  kRules.apply_beneath(peer, entry);
}

struct Domain {
  Reading& reading;
  std::string_view vrf;

  Bgp& bgp() const { return reading.model.vrf(vrf).bgp_process(); }
};

void read_bgp(Domain& domain, Match& block) {
  static const Rules<Domain> kRules{
      {"set as {as}", [](Domain& d, Match& m) { d.bgp().as_number = m.number(); }},
      {"set router-id {address}", [](Domain& d, Match& m) { d.bgp().router_id = m.address(); }},
      {"config neighbor $",
       [](Domain& d, Match& m) {
         for_each_entry(m.statement, [&](std::string_view name, const Statement& entry) {
           read_neighbor(d.reading, d.bgp(), name, entry);
         });
       }},
  };
  kRules.apply_beneath(domain, block.statement);
}

}  // namespace

void read_config(std::string_view text, Reading& reading) {
  static const Rules<Domain> kRules{
      {"config system interface $",
       [](Domain& d, Match& m) {
         for_each_entry(m.statement, [&](std::string_view name, const Statement& entry) {
           read_interface(d.reading, name, entry);
         });
       }},
      {"config router {static|static6} $",
       [](Domain& d, Match& m) {
         for_each_entry(m.statement, [&](std::string_view /*name*/, const Statement& entry) {
           read_route(d.reading, d.vrf, m.word() == "static6", entry);
         });
       }},
      {"config router bgp $", read_bgp},
      // The blocks of a virtual domain follow its `edit` without indentation.
      {"edit {word}", [](Domain& d, Match& m) { d.vrf = m.word() == "root" ? "" : m.word(); }},
  };
  const StatementTree tree(pattern::ConfigStyle::kPlain, text);
  Domain domain{reading};
  kRules.apply_beneath(domain, tree.root());
  bool open = false;
  tree.root().for_each_child([&](const Statement& each) {
    if (is_one_of(each.words.peek(), "config|end")) open = each.words.peek() == "config";
  });
  reading.cut_off = open && text.find("#config-version=") != text.npos;
}

}  // namespace trawl::ingest::fortinet
