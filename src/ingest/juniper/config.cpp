#include "ingest/juniper/config.h"

#include "ingest/capture/text_search.h"
#include "ingest/config/brace_reader.h"
#include "ingest/juniper/config_filters.h"
#include "ingest/juniper/config_inheritance.h"
#include "ingest/juniper/config_interfaces.h"
#include "ingest/juniper/config_references.h"
#include "ingest/juniper/config_routing.h"

namespace trawl::ingest::juniper {
namespace {

struct Config {
  Reading& reading;
  InterfaceReader interfaces{reading};
  RoutingReader routing{reading};
  FilterReader filters{reading};
  std::string_view vrf = kDefaultVrf;  ///< That of the statement being read.
};

const Rules<Config>& rules();

void read_within(Config& config, std::string_view vrf, const Statement& statement) {
  const std::string_view outer = std::exchange(config.vrf, vrf);
  rules().apply(config, statement);
  config.vrf = outer;
}

const Rules<Config>& rules() {
  static const Rules<Config> kRules{
      {"interfaces|routing-instances|vlans|bridge-domains apply-groups|apply-groups-except|"
       "apply-macro|interface-range|interface-set|traceoptions|stacked-interface-set"},
      {"interfaces", [](Config& c, Match& m) { c.interfaces.read(c.vrf, m.tail()); }},
      {"vlans|bridge-domains", [](Config& c, Match& m) { c.interfaces.read_vlan(m.tail()); }},
      {"routing-instances {word} instance-type vrf|virtual-router|forwarding|no-forwarding",
       [](Config& c, Match& m) { c.reading.model.vrf(m.word()); }},
      {"routing-instances {word} instance-type",
       [](Config& c, Match& m) { c.interfaces.mark_switched(m.word()); }},
      {"routing-instances {word} interface {word}",
       [](Config& c, Match& m) { c.interfaces.assign(m.word(1), m.word()); }},
      {"routing-instances|logical-systems {word}",
       [](Config& c, Match& m) { read_within(c, m.word(), m.tail()); }},
      {"routing-options|protocols",
       [](Config& c, Match& m) { c.routing.read(c.vrf, m.statement); }},
      {"firewall|policy-options", [](Config& c, Match& m) { c.filters.read(m.statement); }},
      {"system domain-name {word}", [](Config& c, Match& m) { c.reading.model.domain = m.word(); }},
      {"system management-instance",
       [](Config& c, Match&) {
         for (const auto* port : {"fxp0", "em0", "me0", "vme"})
           c.interfaces.assign(port, "mgmt_junos");
       }},
  };
  return kRules;
}

}  // namespace

void read_config(std::string_view text, Reading& reading) {
  WordTree tree;
  read_braces(text, tree, reading);
  apply_interface_ranges(tree, reading);
  apply_groups(tree);
  Config config{reading};
  // Only the whole of a configuration starts with its version.
  const bool may_be_cut = text.starts_with("set version ") || contains(text, "\nset version ");
  MissingSections missing(reading);
  tree.for_each_statement([&](const Statement& statement) {
    rules().apply(config, statement);
    if (may_be_cut) missing.read(statement);
  });
  missing.finish();
  config.interfaces.finish();
  config.routing.finish();
  config.filters.finish();
}

}  // namespace trawl::ingest::juniper
