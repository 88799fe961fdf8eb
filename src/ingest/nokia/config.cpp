#include "ingest/nokia/config.h"

#include "ingest/config/bgp_peers.h"
#include "ingest/config/brace_reader.h"

namespace trawl::ingest::nokia {
namespace {

struct Config {
  Reading& reading;
  BgpPeers peers;
  std::map<std::string_view, int64_t> as_numbers;
  // What the statement being read is about.
  std::string_view vrf;
  Interface* port = nullptr;
  PeerSettings* peer = nullptr;
};

/// An address is a host until a later statement gives its length.
void add_address(Config& config, Match& m) {
  std::vector<IpSubnet>& addresses = config.port->addresses;
  if (addresses.empty() || addresses.back().address != m.address()) addresses.push_back(m.prefix());
  if (m.has(1)) addresses.back().length = std::min<int64_t>(m.number(1), m.address().width());
}

void read_interface(Config& config, Match& block) {
  static const Rules<Config> kRules{
      {"ipv4|ipv6 [primary] address|secondary {host} [prefix-length {number}]", add_address},
      {"ipv4 primary prefix-length {number}",
       [](Config& c, Match& m) {
         if (!c.port->addresses.empty())
           c.port->addresses.back().length = std::min<int64_t>(m.number(), 32);
       }},
      {"description {word}", [](Config& c, Match& m) { c.port->description = m.word(); }},
      {"admin-state disable", [](Config& c, Match&) { c.port->enabled = false; }},
      {"loopback [true] $", [](Config& c, Match&) { c.port->type = "IF_LOOPBACK"; }},
  };
  config.port = &config.reading.model.interfaces[block.word()];
  add_line(config.port->lines, block.line());
  if (block.word() == "system") config.port->type = "IF_LOOPBACK";
  if (config.vrf != kDefaultVrf) config.port->vrf = config.vrf;
  kRules.apply(config, block.tail());
}

void read_peer(Config& config, PeerSettings& peer, const Statement& statement) {
  static const Rules<Config> kRules{
      {"peer-as {as}", [](Config& c, Match& m) { c.peer->peer_as = m.number(); }},
      {"type internal", [](Config& c, Match&) { c.peer->peer_type = "INTERNAL"; }},
      {"group {word}", [](Config& c, Match& m) { c.peer->parents = {std::string(m.word())}; }},
      {"description {word}", [](Config& c, Match& m) { c.peer->description = m.word(); }},
      {"admin-state disable", [](Config& c, Match&) { c.peer->enabled = false; }},
  };
  config.peer = &peer;
  config.reading.model.vrf(config.vrf).bgp_process();
  kRules.apply(config, statement);
}

void read_neighbor(Config& config, Match& m) {
  PeerSettings& neighbor = config.peers.neighbor(config.vrf, m.address());
  add_line(neighbor.lines, m.line());
  read_peer(config, neighbor, m.tail());
}

void add_route(Config& config, Match& m) {
  NextHop hop{.type = m.has(1) ? "" : "DROP", .protocol = "STATIC"};
  if (m.has(1)) hop.address = m.address(1);
  config.reading.model.vrf(config.vrf).static_routes.add(m.prefix(), hop);
}

void read_router(Config& config, Match& block) {
  static const Rules<Config> kRules{
      {"interface {word}", read_interface},
      {"autonomous-system {as}", [](Config& c, Match& m) { c.as_numbers[c.vrf] = m.number(); }},
      {"bgp router-id {address}",
       [](Config& c, Match& m) {
         c.reading.model.vrf(c.vrf).bgp_process().router_id = m.address();
       }},
      {"bgp group {word}",
       [](Config& c, Match& m) { read_peer(c, c.peers.group(c.vrf, m.word()), m.tail()); }},
      {"bgp neighbor {address}", read_neighbor},
      {"static-routes route {prefix} route-type unicast next-hop|indirect {address}", add_route},
      {"static-routes route {prefix} route-type unicast blackhole", add_route},
  };
  config.vrf =
      block.word() == "Base" || block.statement.words.contains("ies") ? kDefaultVrf : block.word();
  kRules.apply(config, block.tail());
}

}  // namespace

void read_config(std::string_view text, Reading& reading) {
  static const Rules<Config> kRules{
      {"[configure|/configure] router {word}", read_router},
      {"[configure|/configure] service vprn|ies {word}", read_router},
      {"echo",
       [](Config& c, Match& m) {
         if (m.rest.peek() != "System Configuration") return;
         c.reading.report(m.statement, "a configuration in the classic form is not modelled");
       }},
  };
  WordTree tree;
  read_braces(text, tree, reading);
  Config config{reading};
  tree.for_each_statement([&](const Statement& statement) { kRules.apply(config, statement); });
  for (const auto& [name, number] : config.as_numbers) {
    if (std::optional<Bgp>& bgp = reading.model.vrf(name).bgp) bgp->as_number = number;
  }
  config.peers.add_to(reading.model);
}

}  // namespace trawl::ingest::nokia
