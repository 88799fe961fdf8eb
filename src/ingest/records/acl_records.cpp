#include "ingest/records/acl_records.h"

#include "ingest/records/shared_records.h"

namespace trawl::ingest {
namespace {

Word header_record(const PacketMatch& match, Arena& arena) {
  RecordBuilder header("HeaderRegion", arena);
  const auto set_subnets = [&](std::string_view field,
                               const std::optional<std::vector<IpSubnet>>& subnets) {
    const IpSubnet any{{.v6 = match.v6}};
    header.set_each(field, subnets ? std::span(*subnets) : std::span(&any, 1),
                    [&](const IpSubnet& subnet) {
                      if (subnet.address.v6 != match.v6) return kNull;
                      return make_subnet(arena, {subnet.first(), subnet.length});
                    });
  };
  const auto set_numbers = [&](std::string_view field, const std::optional<NumberSet>& numbers,
                               uint32_t most) {
    const NumberRange any{0, most};
    header.set_each(field, numbers ? std::span(numbers->ranges()) : std::span(&any, 1),
                    [&](NumberRange range) { return range_record("IntRange", range, arena); });
  };
  set_subnets(match.v6 ? "ipv6Src" : "ipv4Src", match.sources);
  set_subnets(match.v6 ? "ipv6Dst" : "ipv4Dst", match.destinations);
  set_numbers("ipProtocol", match.protocols, UINT8_MAX);
  set_numbers("tpSrc", match.source_ports, UINT16_MAX);
  set_numbers("tpDst", match.destination_ports, UINT16_MAX);
  set_numbers("icmpType", match.icmp_types, UINT8_MAX);
  set_numbers("icmpCode", match.icmp_codes, UINT8_MAX);
  return header.set("overApproximated", match.over_approximated ? 1 : 0).build();
}

}  // namespace

Word acl_record(const AclRule& rule, uint32_t first_line, Arena& arena) {
  RecordBuilder entry("AclEntry", arena);
  set_source_lines(entry, rule.lines, first_line);
  if (rule.action == "PBR") {
    const Word redirect = RecordBuilder("PbrAction", arena).build();
    entry.set("action", make_alternative(arena, constant_of("AclAction", "PBR"), redirect));
  } else {
    entry.set_constant("action", rule.action);
  }
  return entry.set("headerMatches", header_record(rule.match, arena))
      .set_text("name", rule.acl)
      .set_known_text("description", rule.description)
      .set("implicitRule", 0)
      .set("defaultRule", 0)
      .build();
}

}  // namespace trawl::ingest
