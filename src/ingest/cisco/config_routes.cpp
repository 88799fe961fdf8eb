#include "ingest/cisco/config_routes.h"

#include "ingest/model/interface_name.h"

namespace trawl::ingest::cisco {
namespace {

struct Route {
  Reading& reading;
  std::string_view vrf;
};

/// Takes one thing that is said of a next hop. False if it is malformed.
bool take_detail(Words& words, NextHop& hop, std::string_view& vrf, bool is_frr) {
  if (words.take("vrf")) {
    // FRR names the route's own VRF here; the others, the next hop's.
    if (is_frr) vrf = words.peek();
    if (!is_frr) hop.vrf = words.peek();
  } else if (words.take("egress-vrf|nexthop-vrf")) {
    hop.vrf = words.peek();
  } else if (is_one_of(words.peek(), "name|description")) {
    words = {};
  } else if (words.peek() == "global") {
    hop.vrf = kDefaultVrf;
  } else if (is_one_of(words.peek(), "blackhole|reject")) {
    hop.type = "DROP";
  } else if (words.peek() == "dhcp" || words.take("nexthop-group|Nexthop-Group|vtep")) {
    hop.type = "UNDEFINED";
  } else if (words.take("tag|track|metric|label|table|vni|router-mac-address|color|weight")) {
    // The value goes with the keyword.
  } else if (const auto address =
                 parse_ip_address(words.peek().substr(0, words.peek().find('/')))) {
    hop.address = address;
  } else if (starts_with_digit(words.peek()) || words.peek().find("::") != std::string_view::npos) {
    return words.take_number().has_value();
  } else if (!hop.address && hop.interface.empty() && hop.type.empty()) {
    hop.interface = words.take_interface();
    return true;
  } else if (is_frr && hop.interface.empty() && !is_one_of(words.peek(), "onlink|bfd")) {
    hop.interface = words.peek();
  }
  words.take();
  return true;
}

void add_route(Route& route, Match& m) {
  const Constant os = route.reading.model.os;
  NextHop hop{.protocol = "STATIC"};
  std::string_view vrf = route.vrf;
  bool understood = true;
  while (understood && !m.rest.empty()) {
    understood = take_detail(m.rest, hop, vrf, os == "CUMULUS" || os == "LINUX");
  }
  if (interface_key(hop.interface) == "nu0") hop = {.type = "DROP", .protocol = "STATIC"};
  if (!hop.address && hop.interface.empty() && hop.type.empty()) {
    understood = understood && !hop.vrf.empty();
    hop.type = "VRF_FORWARDED";
  }
  if (!understood) return route.reading.report(m.statement, "expected a next hop for this route");
  route.reading.model.vrf(vrf).static_routes.add(m.prefix(), hop);
}

void read_vrf_block(Reading& reading, std::string_view vrf, const Statement& block) {
  block.for_each_child([&](const Statement& child) {
    if (child.words.peek() == "vrf") return read_vrf_block(reading, child.words.peek(1), child);
    if (child.words.peek() != "address-family" || child.words.contains("multicast")) return;
    child.for_each_child([&](const Statement& route) {
      if (route.words.peek() != "exit") read_route(reading, vrf, route);
    });
  });
}

}  // namespace

void read_route(Reading& reading, std::string_view vrf, const Statement& route) {
  static const Rules<Route> kRules{{"static bfd"}, {"{prefix}", add_route}};
  Route context{reading, vrf};
  if (reading.scope == Scope::kEverything) kRules.apply(context, route);
}

void read_route_block(Reading& reading, const Statement& block) {
  read_vrf_block(reading, kDefaultVrf, block);
}

}  // namespace trawl::ingest::cisco
