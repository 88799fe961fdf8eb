#include "ingest/juniper/config_routing.h"

#include <fmt/core.h>

#include "ingest/juniper/config_interfaces.h"

namespace trawl::ingest::juniper {
namespace {

struct Routing {
  Reading& reading;
  BgpPeers& peers;
  std::string_view vrf;
  RoutingReader::Instance& instance;

  OspfArea& area(int64_t id) const { return reading.model.vrf(vrf).ospf_areas[{"", id}]; }
};

struct Peer {
  Reading& reading;
  PeerSettings& self;
};

/// `red` for the table `red.inet.0`.
std::string_view vrf_of_table(std::string_view table) {
  const size_t end = table.rfind(".inet");
  return end == table.npos ? kDefaultVrf : table.substr(0, end);
}

void add_route(Routing& routing, Match& m) {
  const std::string_view table = m.word();
  if (!table.empty() && !table.ends_with("inet.0") && !table.ends_with("inet6.0")) return;
  NextHop hop{.protocol = "STATIC"};
  if (m.rest.take("next-hop|qualified-next-hop") && !m.rest.empty()) {
    hop.address = m.rest.take_address();
    if (!hop.address &&
        (starts_with_digit(m.rest.peek()) || m.rest.peek().find("::") != table.npos)) {
      return routing.reading.report(
          m.statement, fmt::format("expected a next hop, found \"{}\"", m.rest.peek()));
    }
    if (!hop.address) hop.interface = m.rest.peek();
  } else if (m.rest.take("discard|reject")) {
    hop.type = "DROP";
  } else if (m.rest.take("receive")) {
    hop.type = "RECEIVE";
  } else if (m.rest.take("next-table")) {
    hop.type = "VRF_FORWARDED";
    hop.vrf = vrf_of_table(m.rest.peek());
  } else if (m.rest.take("lsp-next-hop|static-lsp-next-hop|p2mp-lsp-next-hop")) {
    hop.type = "UNDEFINED";
  } else {
    return;
  }
  routing.reading.model.vrf(routing.vrf).static_routes.add(m.prefix(1), hop);
}

void read_peer(Routing& routing, PeerSettings& settings, const Statement& statement) {
  static const Rules<Peer> kRules{
      {"peer-as {as}", [](Peer& p, Match& m) { p.self.peer_as = m.number(); }},
      {"local-as private|alias|no-prepend-global-as|loops"},
      {"local-as $"},
      {"local-as {as}", [](Peer& p, Match& m) { p.self.local_as = m.number(); }},
      {"type internal", [](Peer& p, Match&) { p.self.peer_type = "INTERNAL"; }},
      {"type external", [](Peer& p, Match&) { p.self.peer_type = "EXTERNAL"; }},
      {"description {word}", [](Peer& p, Match& m) { p.self.description = m.word(); }},
      {"local-address {address}", [](Peer& p, Match& m) { p.self.local_address = m.address(); }},
      {"shutdown|disable", [](Peer& p, Match&) { p.self.enabled = false; }},
  };
  routing.reading.model.vrf(routing.vrf).bgp_process();
  Peer peer{routing.reading, settings};
  kRules.apply(peer, statement);
}

void read_neighbor(Routing& routing, Match& m) {
  const std::optional<IpAddress> address = parse_peer_address(m.word(1));
  if (!address) {
    return routing.reading.problems.at_line(
        m.line(1), fmt::format("expected an IP address, found \"{}\"", m.word(1)));
  }
  PeerSettings& neighbor = routing.peers.neighbor(routing.vrf, *address);
  add_line(neighbor.lines, m.line(1));
  routing.peers.group(routing.vrf, m.word());
  neighbor.parents = {std::string(m.word())};
  read_peer(routing, neighbor, m.tail());
}

void read_area(Routing& routing, Match& m) {
  OspfArea& area = routing.area(m.number());
  if (m.rest.take("interface") && !m.rest.empty()) {
    RoutingReader::OspfPort& port = routing.instance.ospf_ports[m.rest.take()];
    port.area = m.number();
    if (m.rest.take("metric")) port.cost = m.rest.take_number();
    return;
  }
  const bool total = m.rest.contains("no-summaries") || area.type.starts_with("TOTALLY");
  if (m.rest.peek() == "stub") area.type = total ? "TOTALLY_STUBBY" : "STUB";
  if (m.rest.peek() == "nssa") area.type = total ? "TOTALLY_NSSA" : "NSSA";
}

}  // namespace

void RoutingReader::read(std::string_view vrf, const Statement& statement) {
  static const Rules<Routing> kRules{
      {"routing-options [rib {word}] static route {host}", add_route},
      {"routing-options autonomous-system asdot-notation|loops|independent-domain"},
      {"routing-options autonomous-system $"},
      {"routing-options autonomous-system {as}",
       [](Routing& r, Match& m) { r.instance.as_number = m.number(); }},
      {"routing-options router-id {address}",
       [](Routing& r, Match& m) { r.instance.router_id = m.address(); }},
      {"protocols bgp group {word} neighbor {word}", read_neighbor},
      {"protocols bgp group {word}",
       [](Routing& r, Match& m) { read_peer(r, r.peers.group(r.vrf, m.word()), m.tail()); }},
      {"protocols bgp",
       [](Routing& r, Match& m) { read_peer(r, r.peers.defaults(r.vrf), m.tail()); }},
      {"protocols ospf area {area}", read_area},
      {"protocols ospf export", [](Routing& r, Match&) { r.instance.ospf_exports = true; }},
  };
  Routing routing{reading_, peers_, vrf, instances_[vrf]};
  kRules.apply(routing, statement);
}

void RoutingReader::finish_ospf(std::string_view vrf, const Instance& instance) {
  DeviceModel& model = reading_.model;
  const auto place = [](Interface& unit, const OspfPort& port) {
    unit.ospf_area = port.area;
    unit.ospf_cost = port.cost;
  };
  if (const auto all = instance.ospf_ports.find("all"); all != instance.ospf_ports.end()) {
    for (Interface& unit : model.interfaces) {
      if (vrf_name(unit) == vrf) place(unit, all->second);
    }
  }
  for (const auto& [name, port] : instance.ospf_ports) {
    if (Interface* unit = find_unit(model, name)) place(*unit, port);
  }
  if (!instance.ospf_exports) return;
  for (auto& [key, area] : model.vrf(vrf).ospf_areas) area.redistributes = true;
}

void RoutingReader::finish() {
  const Instance& main = instances_[kDefaultVrf];
  for (auto& [name, vrf] : reading_.model.vrfs) {
    if (!vrf.bgp) continue;
    const Instance& own = instances_[name];
    vrf.bgp->as_number = own.as_number ? own.as_number : main.as_number;
    vrf.bgp->router_id = own.router_id;
  }
  peers_.add_to(reading_.model);
  for (const auto& [vrf, instance] : instances_) finish_ospf(vrf, instance);
}

}  // namespace trawl::ingest::juniper
