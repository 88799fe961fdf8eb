#include "ingest/cisco/config_switchport.h"

namespace trawl::ingest::cisco {
namespace {

struct Port {
  Reading& reading;
  Switchport& self;
};

void change_allowed_vlans(Port& port, Match& m) {
  const std::optional<NumberSet> listed = port.reading.vlans(m.statement, m.rest.text());
  if (!listed) return;
  std::optional<NumberSet>& allowed = port.self.trunk_vlans;
  if (!m.has(0)) {
    allowed = listed;
  } else if (m.word() == "add") {
    if (allowed) allowed->add(*listed);
  } else {
    if (!allowed || m.word() == "except") allowed = all_vlans();
    allowed->remove(*listed);
  }
}

}  // namespace

void read_switchport(Reading& reading, Interface& interface, const Statement& statement) {
  static const Rules<Port> kRules{
      {"mode trunk", [](Port& p, Match&) { p.self.mode = "TRUNK"; }},
      {"mode access|dot1q-tunnel", [](Port& p, Match&) { p.self.mode = "ACCESS"; }},
      {"access vlan dynamic|name"},
      {"access vlan {vlan}", [](Port& p, Match& m) { p.self.access_vlan = m.number(); }},
      {"voice|phone vlan dot1p|none|untagged|name|detect"},
      {"voice|phone vlan {vlan}", [](Port& p, Match& m) { p.self.voice_vlan = m.number(); }},
      {"trunk native vlan tag"},
      {"trunk native vlan {vlan}", [](Port& p, Match& m) { p.self.native_vlan = m.number(); }},
      {"trunk allowed vlan all", [](Port& p, Match&) { p.self.trunk_vlans.reset(); }},
      {"trunk allowed vlan none", [](Port& p, Match&) { p.self.trunk_vlans.emplace(); }},
      {"trunk allowed vlan [{add|remove|except}]", change_allowed_vlans},
  };
  Statement setting = statement;
  const bool negated = setting.words.take("no");
  setting.words.take();
  if (setting.words.empty()) interface.layer = negated ? "L3" : "L2";
  if (negated) return;
  Port port{reading, interface.switched()};
  kRules.apply(port, setting);
}

}  // namespace trawl::ingest::cisco
