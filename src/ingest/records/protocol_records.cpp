#include "ingest/records/protocol_records.h"

#include <algorithm>
#include <set>

#include "ingest/records/shared_records.h"

namespace trawl::ingest {
namespace {

Constant peer_type(const BgpNeighbor& neighbor, const Bgp& bgp) {
  if (!neighbor.peer_type.empty()) return neighbor.peer_type;
  if (!neighbor.peer_as || !(neighbor.local_as || bgp.as_number)) return {};
  const bool same = neighbor.peer_as == (neighbor.local_as ? neighbor.local_as : bgp.as_number);
  return same ? "INTERNAL" : "EXTERNAL";
}

Word neighbor_record(const IpAddress& address, const BgpNeighbor& neighbor, const Bgp& bgp,
                     uint32_t first_line, Arena& arena) {
  RecordBuilder record("BgpNeighbor", arena);
  set_source_lines(record, neighbor.lines, first_line);
  if (neighbor.state == "ESTABLISHED") {
    record.set("statistics", RecordBuilder("BgpNeighborStatistics", arena)
                                 .set_number("sessionDurationInSeconds", neighbor.seconds_up)
                                 .set_number("advertisedPrefixes", neighbor.advertised_prefixes)
                                 .set_number("receivedPrefixes", neighbor.received_prefixes)
                                 .build());
  }
  return record.set_address("neighborAddress", address)
      .set_known_text("peerDeviceName", neighbor.peer_device)
      .set_known_text("peerVrf", neighbor.peer_vrf)
      .set_address("peerRouterId", neighbor.peer_router_id)
      .set_constant("sessionState", neighbor.enabled ? neighbor.state : "")
      .set("enabled", neighbor.enabled ? 1 : 0)
      .set_known_text("description", neighbor.description)
      .set_number("peerAS", neighbor.peer_as)
      .set_number("localAS", neighbor.local_as)
      .set_constant("peerType", peer_type(neighbor, bgp))
      .build();
}

Word neighbor_record(const OspfNeighbor& neighbor, const Interface& local, Arena& arena) {
  RecordBuilder record("OspfNeighbor", arena);
  for (const IpSubnet& own : local.addresses) {
    if (neighbor.address && own.first() <= *neighbor.address && *neighbor.address <= own.last()) {
      record.set("remoteInterfaceIp", make_subnet(arena, {*neighbor.address, own.length}));
    }
  }
  if (neighbor.peer) {
    record.set("remotePeer", RecordBuilder("OspfRemotePeer", arena)
                                 .set_text("deviceName", neighbor.peer->device)
                                 .set_text("interface", neighbor.peer->interface)
                                 .set_known_text("processId", neighbor.peer->process)
                                 .set_number("cost", neighbor.peer->cost)
                                 .build());
  }
  return record.set_text("localInterface", local.name)
      .set_address("remoteRouterId", neighbor.router_id)
      .set_number("cost", local.ospf_cost)
      .set_constant("role", neighbor.role)
      .build();
}

struct AreaInProgress {
  OspfArea area;
  std::vector<Word> neighbors;
};

using Areas = std::map<OspfAreaKey, AreaInProgress>;

OspfAreaKey area_of(const OspfNeighbor& neighbor, const Interface& local) {
  return {neighbor.process.empty() ? local.ospf_process : neighbor.process,
          neighbor.area ? neighbor.area : local.ospf_area};
}

Constant area_type(const OspfAreaKey& key, const OspfArea& area) {
  if (!area.type.empty() || !key.id) return area.type;
  return *key.id == 0 ? "BACKBONE" : "STANDARD";
}

Word ospf_record(const Areas& areas, Arena& arena) {
  std::map<std::string_view, int> areas_by_process;
  for (const auto& [key, area] : areas) areas_by_process[key.process] += key.id ? 1 : 0;
  const auto make = [&](const Areas::value_type& each) {
    const auto& [key, made] = each;
    const bool border = areas_by_process[key.process] > 1 && areas.contains({key.process, 0});
    const Constant inner_type = made.area.redistributes ? "ASBR" : "";
    const Constant border_type = made.area.redistributes ? "ABR_ASBR" : "ABR";
    return RecordBuilder("OspfArea", arena)
        .set_number("id", key.id)
        .set_known_text("processId", key.process)
        .set_number("lsaCount", made.area.lsa_count)
        .set_constant("areaType", area_type(key, made.area))
        .set_constant("routerType", border ? border_type : inner_type)
        .set_list("neighbors", made.neighbors)
        .build();
  };
  return RecordBuilder("Ospf", arena).set_each("areas", areas, make).build();
}

}  // namespace

Word bgp_record(const Bgp& bgp, uint32_t first_line, Arena& arena) {
  return RecordBuilder("Bgp", arena)
      .set_each("neighbors", bgp.neighbors,
                [&](const auto& each) {
                  return neighbor_record(each.first, each.second, bgp, first_line, arena);
                })
      .set_address("routerId", bgp.router_id)
      .set_number("asNumber", bgp.as_number)
      .build();
}

std::map<std::string_view, Word> ospf_records(const DeviceModel& model, Arena& arena) {
  std::map<std::string_view, Areas> by_vrf;
  for (const auto& [name, vrf] : model.vrfs) {
    for (const auto& [key, area] : vrf.ospf_areas) by_vrf[name][key].area = area;
  }
  std::set<std::pair<std::string, IpAddress>> seen;
  for (const OspfNeighbor& neighbor : model.ospf_neighbors) {
    const Interface unknown{.name = neighbor.interface};
    const Interface* found = model.interfaces.find(neighbor.interface);
    const Interface& local = found != nullptr ? *found : unknown;
    if (!seen.emplace(local.name, neighbor.router_id).second) continue;
    by_vrf[vrf_name(local)][area_of(neighbor, local)].neighbors.push_back(
        neighbor_record(neighbor, local, arena));
  }
  std::map<std::string_view, Word> records;
  for (const auto& [name, areas] : by_vrf) records[name] = ospf_record(areas, arena);
  return records;
}

}  // namespace trawl::ingest
