#include "ingest/records/instance_records.h"

#include <algorithm>

#include "ingest/model/interface_layout.h"
#include "ingest/record_builder.h"
#include "ingest/records/protocol_records.h"
#include "ingest/records/switching_records.h"

namespace trawl::ingest {
namespace {

Word hop_record(const NextHop& hop, const Interfaces& interfaces, Arena& arena) {
  const InterfacePlace place = place_of(interfaces, hop.interface);
  const Constant usual_type = hop.address ? "REMOTE" : "ATTACHED";
  return RecordBuilder("NextHop", arena)
      .set_number("weight", hop.weight)
      .set_address("ipAddress", hop.address)
      .set_known_text("vrf", hop.vrf)
      .set_each("pushedMplsLabels", hop.pushed_labels,
                [&](int64_t label) { return make_integer(arena, label); })
      .set_known_text("interfaceName", place.iface)
      .set_known_text("subInterfaceName", place.subinterface)
      .set_constant("nextHopType", hop.type.empty() ? usual_type : hop.type)
      .set_constant("encapsulateHeader", hop.pushed_labels.empty() ? "" : "MPLS")
      .set_constant("originProtocol", hop.protocol)
      .build();
}

/// Routes share the record of each next hop, and the list of one that stands alone.
Word table_record(RouteTable& table, bool v6, const Interfaces& interfaces, Arena& arena) {
  if (!table.is_known(v6)) return kNull;
  std::vector<Word> alone;
  for (const NextHop* hop : table.hops()) {
    const NewWords list = allocate_list(arena, 1);
    list.parts[0] = hop_record(*hop, interfaces, arena);
    alone.push_back(list.word);
  }
  std::vector<Word> entries;
  const RowMaker make("IpEntry", {"prefix", "nextHops"}, arena);
  table.for_each(v6, [&](const IpSubnet& prefix, std::span<const uint32_t> hops) {
    Word list = alone[hops.front()];
    if (hops.size() > 1) {
      const NewWords several = allocate_list(arena, hops.size());
      std::ranges::transform(hops, several.parts.begin(),
                             [&](uint32_t hop) { return boxed_items(alone[hop])[0]; });
      list = several.word;
    }
    entries.push_back(make({make_subnet(arena, prefix), list}));
  });
  return RecordBuilder("IpUnicast", arena).set_list("ipEntries", entries).build();
}

/// By VRF, an IfaceSubIface for each routed interface.
std::map<std::string_view, std::vector<Word>> member_records(const Interfaces& all, Arena& arena) {
  std::map<std::string_view, std::vector<Word>> members;
  for (const Interface& interface : all) {
    const InterfacePlace place = place_of(all, interface);
    const bool holds_addresses =
        !place.subinterface.empty() || address_holder(interface) != AddressHolder::kSubinterface;
    if (!holds_addresses || layer_of(interface) == "L2") continue;
    members[vrf_name(interface)].push_back(RecordBuilder("IfaceSubIface", arena)
                                               .set_text("ifaceName", place.iface)
                                               .set_known_text("subIfaceName", place.subinterface)
                                               .build());
  }
  return members;
}

std::vector<Word> protocol_records(const Vrf& vrf, Word ospf, uint32_t first_line, Arena& arena) {
  std::vector<Word> records;
  const auto add = [&](Constant identifier, std::string_view field, Word details) {
    records.push_back(RecordBuilder("NetworkInstanceProtocol", arena)
                          .set_constant("identifier", identifier)
                          .set(field, details)
                          .build());
  };
  if (vrf.bgp) add("BGP", "bgp", bgp_record(*vrf.bgp, first_line, arena));
  if (ospf != kNull) add("OSPF", "ospf", ospf);
  if (vrf.static_routes.is_known(false) || vrf.static_routes.is_known(true)) {
    add("STATIC", "", kNull);
  }
  return records;
}

}  // namespace

bool has_captured_routes(const DeviceModel& model, bool v6) {
  return std::ranges::any_of(model.vrfs,
                             [&](const auto& each) { return each.second.routes.is_known(v6); });
}

std::vector<Word> instance_records(DeviceModel& model, uint32_t first_line, Arena& arena) {
  for (const Interface& interface : model.interfaces) model.vrf(interface.vrf);
  auto members = member_records(model.interfaces, arena);
  auto ospf = ospf_records(model, arena);
  const std::array captured = {has_captured_routes(model, false), has_captured_routes(model, true)};
  const auto table = [&](Vrf& vrf, bool v6) {
    RouteTable& routes = captured[v6 ? 1 : 0] ? vrf.routes : vrf.static_routes;
    return table_record(routes, v6, model.interfaces, arena);
  };
  std::vector<Word> records;
  for (auto& [name, vrf] : model.vrfs) {
    const bool is_default = name == kDefaultVrf;
    RecordBuilder instance("NetworkInstance", arena);
    if (is_default) {
      instance.set_list("vlans", carried_vlan_records(model, arena))
          .set("fdb", mac_table_record(model, arena));
    }
    const Word vrf_ospf = ospf.try_emplace(name, kNull).first->second;
    instance.set_text("name", name)
        .set_constant("instanceType", is_default ? "DEFAULT_INSTANCE" : "L3VRF")
        .set("afts", RecordBuilder("Afts", arena)
                         .set("ipv4Unicast", table(vrf, false))
                         .set("ipv6Unicast", table(vrf, true))
                         .build())
        .set_list("interfaces", members[name])
        .set_list("protocols", protocol_records(vrf, vrf_ospf, first_line, arena));
    records.insert(is_default ? records.begin() : records.end(), instance.build());
  }
  return records;
}

}  // namespace trawl::ingest
