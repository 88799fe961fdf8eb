#include "ingest/cisco/config.h"

#include "ingest/capture/text_search.h"
#include "ingest/cisco/config_acls.h"
#include "ingest/cisco/config_asa.h"
#include "ingest/cisco/config_bgp.h"
#include "ingest/cisco/config_formal.h"
#include "ingest/cisco/config_groups.h"
#include "ingest/cisco/config_interfaces.h"
#include "ingest/cisco/config_ospf.h"
#include "ingest/cisco/config_routes.h"
#include "ingest/cisco/config_wrapping.h"
#include "ingest/config/backup_header.h"

namespace trawl::ingest::cisco {
namespace {

struct Config {
  Reading& reading;
  InterfaceReader interfaces{reading};
  BgpReader bgp{reading};
  OspfReader ospf{reading};
  AclReader acls{reading};
  bool ended = false;
  bool has_lines = false;      ///< Whether it has `line vty` or the like.
  std::optional<bool> routes;  ///< As `ip routing` says, or as routes and protocols suggest.
  std::optional<IpAddress> default_gateway;
};

struct VrfBlock {
  Reading& reading;
  std::string_view name;
};

void read_vrf(Config& config, Match& m) {
  static const Rules<VrfBlock> kRules{
      {"ip|ipv6 route", [](VrfBlock& b, Match& v) { read_route(b.reading, b.name, v.tail()); }},
  };
  config.reading.model.vrf(m.word());
  VrfBlock block{config.reading, m.word()};
  kRules.apply_beneath(block, m.statement);
}

void read_vlans(Config& config, Match& m) {
  // Such as `vlan internal allocation policy`.
  if (!starts_with_digit(m.rest.peek())) return;
  std::string list;
  while (!m.rest.empty() && !is_one_of(m.rest.peek(), "name|by")) (list += m.rest.take()) += ' ';
  std::string_view name = m.rest.take("name") ? m.rest.peek() : "";
  m.statement.for_each_child([&](const Statement& child) {
    if (Words words = child.words; words.take("name")) name = words.text();
  });
  if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  const NumberSet ids = config.reading.vlans(m.statement, list).value_or(NumberSet());
  for (const NumberRange range : ids.ranges()) {
    for (uint32_t id = range.first; id <= range.last; ++id) {
      Vlan& vlan = config.reading.model.vlans[id];
      if (!name.empty()) vlan.name = name;
    }
  }
}

void report_formal(Config& config, Match& m) {
  config.reading.report(m.statement, "the `formal` form is read only on IOS XR; give --os");
}

const Rules<Config>& top_level_rules() {
  static const Rules<Config> kRules{
      {"interface breakout"},
      {"interface defaults",
       [](Config& c, Match& m) { c.interfaces.defaults().read_block(m.statement); }},
      {"interface profile {word}",
       [](Config& c, Match& m) { c.interfaces.add_profile(m.word(), m.statement); }},
      {"interface {word} ipv4|ipv6|description|shutdown", report_formal},
      {"interface|Interface|int", [](Config& c, Match& m) { c.interfaces.add_block(m.tail()); }},
      {"port-profile [type {word}] {word}",
       [](Config& c, Match& m) { c.interfaces.add_profile(m.word(1), m.statement); }},
      {"template {word} $",
       [](Config& c, Match& m) { c.interfaces.add_profile(m.word(), m.statement); }},
      {"[no] system default|mtu",
       [](Config& c, Match& m) { c.interfaces.defaults().read(m.statement); }},
      {"switchport default",
       [](Config& c, Match& m) { c.interfaces.defaults().read(m.statement); }},
      {"vlan", read_vlans},
      {"vrf definition|context|instance {word}", read_vrf},
      {"[ip] vrf {word} $", read_vrf},
      {"ip|ipv6 route static|profile|priority"},
      {"ip|ipv6 route [vrf {word}]",
       [](Config& c, Match& m) {
         c.routes = c.routes.value_or(true);
         read_route(c.reading, m.word(), m.tail());
       }},
      {"ip routing $", [](Config& c, Match&) { c.routes = true; }},
      {"no ip routing $", [](Config& c, Match&) { c.routes = false; }},
      {"ip default-gateway {address}",
       [](Config& c, Match& m) { c.default_gateway = m.address(); }},
      {"router static address-family|vrf", report_formal},
      {"router bgp {as} neighbor|address-family", report_formal},
      {"router static", [](Config& c, Match& m) { read_route_block(c.reading, m.statement); }},
      {"router bgp {as} [vrf|view {word}]",
       [](Config& c, Match& m) { c.bgp.read(m.number(), m.word(1), m.statement); }},
      {"router ospf vrf {word}",
       [](Config& c, Match& m) { c.ospf.add("", m.word(), m.statement); }},
      {"router ospf [{word}] [vrf {word}]",
       [](Config& c, Match& m) { c.ospf.add(m.word(), m.word(1), m.statement); }},
      {"router hsrp|vrrp",
       [](Config& c, Match& m) { c.interfaces.add_gateway_block(m.statement); }},
      {"[ip|ipv4|ipv6] access-list|object-group",
       [](Config& c, Match& m) { c.acls.add(m.statement); }},
      {"[ip|dns] domain-name {word}",
       [](Config& c, Match& m) { c.reading.model.domain = m.word(); }},
      {"[ip] domain name {word} $", [](Config& c, Match& m) { c.reading.model.domain = m.word(); }},
      {"dns domain {word}", [](Config& c, Match& m) { c.reading.model.domain = m.word(); }},
      {"end $", [](Config& c, Match&) { c.ended = true; }},
      {"line", [](Config& c, Match&) { c.has_lines = true; }},
      // These only end a block that is not indented.
      {"exit|hostname|route-map|router|class-map|policy-map|control-plane|banner|key|iface"},
  };
  return kRules;
}

void nest_flat_blocks(StatementTree& tree, Constant os) {
  const auto opens = [](const Statement& statement) {
    Words words = statement.words;
    if (words.take("ip|ipv4|ipv6"))
      return words.take("access-list") && !words.contains("permit|deny");
    return words.take("interface|Interface|int|router|vlan|object-group");
  };
  const bool has_vrf_blocks = is_one_of(os, "IOS_XR|CUMULUS|LINUX");
  tree.nest_flat_blocks(opens, [&](const Statement& statement) {
    const Words& words = statement.words;
    const bool names_vrf = words.peek() == "vrf" && words.peek(2).empty() && !has_vrf_blocks;
    return !names_vrf && top_level_rules().covers(statement);
  });
}

void read_top_level(Config& config, const Statement& statement) {
  if (config.reading.model.os == "ASA" && is_read_apart_on_asa(statement)) return;
  if (statement.words.peek() == "router") config.routes = config.routes.value_or(true);
  if (top_level_rules().apply(config, statement)) return;
  Words words = statement.words;
  if (words.take("ip|ipv4|ipv6") && words.take("address") && words.take_prefix()) {
    config.reading.report(statement, "this address is not within an interface");
  }
}

/// A device that routes has no use for its default gateway.
void add_default_gateway(const Config& config) {
  if (!config.default_gateway || config.routes.value_or(false)) return;
  NextHop hop{.protocol = "STATIC"};
  hop.address = config.default_gateway;
  config.reading.model.vrf(kDefaultVrf).static_routes.add(IpSubnet{}, hop);
}

/// Not `show running-config interface` or the like.
bool is_whole_nxos_dump(std::string_view text) {
  return contains(text, "!Command: show running-config\n") ||
         contains(text, "!Command: show startup-config\n");
}

bool is_cut_off(const Config& config, std::string_view text) {
  const Constant os = config.reading.model.os;
  if (os == "ASA") return is_cut_off_on_asa(text);
  if (os == "UNKNOWN" || config.ended || !has_capture_header(text)) return false;
  // NX-OS has no closing line, but prints `line vty` after the interfaces. A sample that someone
  // trimmed lacks that too, and unlike a cut ends with a whole line.
  return os != "NXOS" || (!config.has_lines && !text.ends_with('\n'));
}

}  // namespace

void read_config(std::string_view text, Reading& reading) {
  const Constant os = reading.model.os;
  const std::optional<std::string> joined = join_wrapped_lines(text);
  if (joined) text = *joined;
  std::vector<pattern::TreeLine> lines = pattern::read_tree_lines(
      os == "ARISTA_EOS" ? pattern::ConfigStyle::kArista : pattern::ConfigStyle::kCisco, text);
  if (os == "IOS_XR") lines = apply_groups(unfold_formal_lines(lines), reading.problems);
  StatementTree tree(std::move(lines));
  nest_flat_blocks(tree, os);
  Config config{reading};
  tree.root().for_each_child([&](const Statement& each) { read_top_level(config, each); });
  config.interfaces.finish();
  config.bgp.finish();
  config.ospf.finish();
  if (reading.scope == Scope::kTopology) return;
  config.acls.finish();
  if (os == "ASA") read_asa_routes(reading, tree.root());
  add_default_gateway(config);
  reading.cut_off = is_cut_off(config, text);
  if (os == "NXOS" && !reading.cut_off && !config.has_lines && is_whole_nxos_dump(text)) {
    reading.problems.overall(
        "this may be cut off: NX-OS prints `line vty` near the end, and there is none");
  }
}

}  // namespace trawl::ingest::cisco
