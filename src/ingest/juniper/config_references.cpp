#include "ingest/juniper/config_references.h"

#include <fmt/core.h>

namespace trawl::ingest::juniper {

template <MissingSections::Kind kKind>
void MissingSections::use(MissingSections& self, Match& match) {
  const std::string_view name = match.rest.peek();
  if (starts_with_digit(name) || is_one_of(name, "all|default")) return;
  Token& first = self.first_uses_[kKind];
  if (first.text.empty()) first = {name, match.statement.line};
}

template <MissingSections::Kind kKind>
void MissingSections::define(MissingSections& self, Match& /*match*/) {
  self.defined_[kKind] = true;
}

void MissingSections::read(const Statement& statement) {
  static const Rules<MissingSections> kRules{
      {"[routing-instances {word}] protocols bgp|ospf|isis [group {word}] [neighbor {word}] "
       "import|export",
       use<kPolicy>},
      {"routing-options forwarding-table export", use<kPolicy>},
      {"routing-instances {word} vrf-import|vrf-export", use<kPolicy>},
      {"interfaces {word} unit {word} family {word} filter input|output", use<kFilter>},
      {"interfaces {word} unit {word} family ethernet-switching vlan members", use<kVlan>},
      {"policy-options policy-statement", define<kPolicy>},
      {"firewall", define<kFilter>},
      {"[routing-instances {word}] vlans", define<kVlan>},
  };
  kRules.apply(*this, statement);
}

void MissingSections::finish() const {
  constexpr std::array<std::string_view, kKinds> kNouns = {"policy", "filter", "VLAN"};
  for (size_t kind = 0; kind < kKinds; ++kind) {
    const Token& first = first_uses_[kind];
    if (defined_[kind] || first.text.empty()) continue;
    return reading.problems.at_line(
        first.line, fmt::format("this may be cut off: it uses the {0} {1}, and defines no {0}",
                                kNouns[kind], first.text));
  }
}

}  // namespace trawl::ingest::juniper
