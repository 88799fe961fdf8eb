#include "ingest/paloalto/config.h"

#include "ingest/config/brace_reader.h"

namespace trawl::ingest::paloalto {
namespace {

struct Route {
  std::optional<IpSubnet> prefix;
  NextHop hop{.protocol = "STATIC"};
};

struct Peer {
  Token address;
  BgpNeighbor settings;
};

/// A router and the name of a route or peer in it.
using Name = std::pair<std::string_view, std::string_view>;

struct Config {
  Reading& reading;
  std::map<std::string_view, Token> address_objects;
  std::vector<std::pair<Interface*, Token>> addresses;  ///< Each may name an object.
  std::map<Name, Route> routes;
  std::map<Name, Peer> peers;
  // What the statement being read is about.
  Interface* port = nullptr;
  Name name;

  Bgp& bgp() const { return reading.model.vrf(name.first).bgp_process(); }

  std::optional<IpSubnet> resolve(const Token& word) const {
    const auto object = address_objects.find(word.text);
    const Token& text = object == address_objects.end() ? word : object->second;
    const std::optional<IpSubnet> prefix = Words({&text, 1}).take_prefix_or_host();
    if (!prefix) reading.problems.at_line(word.line, "expected an IP address or an address object");
    return prefix;
  }
};

void read_interface(Config& config, Match& block) {
  static const Rules<Config> kRules{
      {"[layer2|layer3] units {word}", read_interface},
      {"[layer3] ip {word}",
       [](Config& c, Match& m) { c.addresses.emplace_back(c.port, m.values[0].token); }},
      {"[layer3] ipv6 address {word}",
       [](Config& c, Match& m) { c.addresses.emplace_back(c.port, m.values[0].token); }},
      {"[layer3] mtu {number}", [](Config& c, Match& m) { c.port->mtu = m.number(); }},
      {"comment {word}", [](Config& c, Match& m) { c.port->description = m.word(); }},
      {"tag {vlan}", [](Config& c, Match& m) { c.port->vlan = m.number(); }},
      {"link-state down", [](Config& c, Match&) { c.port->enabled = false; }},
      {"aggregate-group {word}", [](Config& c, Match& m) { c.port->aggregate = m.word(); }},
  };
  config.port = &config.reading.model.interfaces[block.word()];
  add_line(config.port->lines, block.line());
  kRules.apply(config, block.tail());
}

void read_route(Config& config, Match& block) {
  static const Rules<Config> kRules{
      {"destination {host}", [](Config& c, Match& m) { c.routes[c.name].prefix = m.prefix(); }},
      {"interface {word}", [](Config& c, Match& m) { c.routes[c.name].hop.interface = m.word(); }},
      {"nexthop ip-address|ipv6-address {host}",
       [](Config& c, Match& m) { c.routes[c.name].hop.address = m.address(); }},
      {"nexthop discard", [](Config& c, Match&) { c.routes[c.name].hop.type = "DROP"; }},
      {"nexthop next-vr {word}",
       [](Config& c, Match& m) {
         c.routes[c.name].hop.type = "VRF_FORWARDED";
         c.routes[c.name].hop.vrf = m.word();
       }},
  };
  config.name.second = block.word();
  kRules.apply(config, block.tail());
}

void read_peer(Config& config, Match& block) {
  Peer& peer = config.peers[{config.name.first, block.word(1)}];
  add_line(peer.settings.lines, block.line(1));
  Words& words = block.rest;
  if (words.take("peer-as")) peer.settings.peer_as = parse_as_number(words.peek());
  if (words.take("enable")) peer.settings.enabled = words.peek() != "no";
  if (words.take("peer-address") && words.take("ip") && !words.empty())
    peer.address = words.tokens()[0];
}

void read_router(Config& config, Match& block) {
  static const Rules<Config> kRules{
      {"interface {word}",
       [](Config& c, Match& m) {
         if (c.name.first != kDefaultVrf) c.reading.model.interfaces[m.word()].vrf = c.name.first;
       }},
      {"routing-table ip|ipv6 static-route {word}", read_route},
      {"protocol bgp local-as {as}", [](Config& c, Match& m) { c.bgp().as_number = m.number(); }},
      {"protocol bgp router-id {address}",
       [](Config& c, Match& m) { c.bgp().router_id = m.address(); }},
      {"protocol bgp peer-group {word} peer {word}", read_peer},
  };
  config.reading.model.vrf(config.name.first = block.word());
  kRules.apply(config, block.tail());
}

const Rules<Config>& rules() {
  static const Rules<Config> kRules{
      {"[config] devices|vsys {word}", [](Config& c, Match& m) { rules().apply(c, m.tail()); }},
      {"[config] [shared] address {word} ip-netmask {word}",
       [](Config& c, Match& m) { c.address_objects[m.word()] = m.values[1].token; }},
      {"network interface ethernet|aggregate-ethernet {word}", read_interface},
      {"network interface loopback|vlan|tunnel units {word}", read_interface},
      {"network interface {loopback|vlan|tunnel}", read_interface},
      {"network virtual-router {word}", read_router},
  };
  return kRules;
}

}  // namespace

void read_config(std::string_view text, Reading& reading) {
  WordTree tree;
  read_braces(text, tree, reading);
  Config config{reading};
  tree.for_each_statement([&](const Statement& statement) { rules().apply(config, statement); });
  for (const auto& [port, word] : config.addresses) {
    if (const std::optional<IpSubnet> address = config.resolve(word))
      port->addresses.push_back(*address);
  }
  for (const auto& [name, route] : config.routes) {
    if (route.prefix) reading.model.vrf(name.first).static_routes.add(*route.prefix, route.hop);
  }
  for (const auto& [name, peer] : config.peers) {
    const Token word = peer.address.text.empty() ? Token{"", peer.settings.lines[0]} : peer.address;
    if (const std::optional<IpSubnet> address = config.resolve(word)) {
      reading.model.vrf(name.first).bgp_process().neighbors[address->address] = peer.settings;
    }
  }
}

}  // namespace trawl::ingest::paloalto
