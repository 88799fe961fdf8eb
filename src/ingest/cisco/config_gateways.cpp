#include "ingest/cisco/config_gateways.h"

namespace trawl::ingest::cisco {
namespace {

struct Group {
  Reading& reading;
  Interface& interface;
  FhrpGroup::Protocol protocol;
  int64_t id;

  FhrpGroup& of_family(bool v6) const { return interface.fhrp_group(protocol, v6, id); }
};

void add_address(Group& group, Match& m) {
  std::vector<IpAddress>& addresses = group.of_family(m.address().v6).addresses;
  const bool secondary = m.rest.contains("secondary");
  addresses.insert(secondary ? addresses.end() : addresses.begin(), m.address());
}

}  // namespace

void read_gateway(Reading& reading, Interface& interface, const Statement& statement) {
  static const Rules<Group> kRules{
      {"ip|ipv4 $", [](Group& g, Match&) { g.of_family(false); }},
      {"[address] ip|ipv6|linklocal autoconfig", [](Group& g, Match&) { g.of_family(true); }},
      {"address learn", [](Group& g, Match&) { g.of_family(false); }},
      {"ipv6 $"},
      {"ip|ipv4|ipv6 version|checksum"},
      {"ip|ipv4|ipv6|address [global|linklocal] {host}", add_address},
      {"[{host}] $",
       [](Group& g, Match& m) {
         if (m.has(0)) add_address(g, m);
       }},
  };
  Statement setting = statement;
  const auto protocol = setting.words.take().starts_with("vrrp") ? FhrpGroup::Protocol::kVrrp
                                                                 : FhrpGroup::Protocol::kHsrp;
  // A group without a number is group 0.
  Group group{reading, interface, protocol, setting.words.take_number().value_or(0)};
  kRules.apply(group, setting);
  kRules.apply_beneath(group, setting);
}

void read_gateway_block(Reading& reading, const Statement& block) {
  block.for_each_child([&](const Statement& child) {
    Words words = child.words;
    if (!words.take("interface") || words.empty()) return;
    Interface& interface = reading.model.interfaces[words.take_interface()];
    for (const Statement& inner : child.beneath) {
      if (is_one_of(inner.words.peek(), "hsrp|vrrp")) read_gateway(reading, interface, inner);
    }
  });
}

}  // namespace trawl::ingest::cisco
