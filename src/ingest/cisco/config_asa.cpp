#include "ingest/cisco/config_asa.h"

#include <map>

#include "base/blanks.h"

namespace trawl::ingest::cisco {
namespace {

struct Routes {
  Reading& reading;
  std::map<std::string_view, std::string_view> interfaces;  ///< By `nameif`.
};

void name_interface(Routes& routes, Match& m) {
  m.statement.for_each_child([&](const Statement& child) {
    if (child.words.peek() == "nameif") routes.interfaces[child.words.peek(1)] = m.word();
  });
}

void add_route(Routes& routes, Match& m) {
  NextHop hop{.protocol = "STATIC"};
  if (is_one_of(m.word(), "Null0|null0")) {
    hop.type = "DROP";
  } else {
    const auto named = routes.interfaces.find(m.word());
    hop.interface = named == routes.interfaces.end() ? m.word() : named->second;
    hop.address = m.rest.take_address();
    if (!hop.address)
      return routes.reading.report(m.statement, "expected a next hop for this route");
  }
  routes.reading.model.vrf(kDefaultVrf).static_routes.add(m.prefix(1), hop);
}

}  // namespace

bool is_read_apart_on_asa(const Statement& statement) {
  Words words = statement.words;
  // Its ACLs and OSPF networks have masks where IOS has wildcards.
  return words.take("access-list|object-group") ||
         (words.take("ipv6") && words.take("route|access-list")) ||
         (statement.words.peek() == "router" && statement.words.peek(1) == "ospf");
}

void read_asa_routes(Reading& reading, const Statement& root) {
  static const Rules<Routes> kRules{
      {"interface {word}", name_interface},
      {"[ipv6] route {word} {prefix}", add_route},
  };
  Routes routes{reading};
  kRules.apply_beneath(routes, root);
}

bool is_cut_off_on_asa(std::string_view config) {
  return trim_start(config).starts_with(": Saved") && config.find("\n: end") == config.npos &&
         config.find("\nCryptochecksum:") == config.npos;
}

}  // namespace trawl::ingest::cisco
