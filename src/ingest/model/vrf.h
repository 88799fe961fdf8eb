#pragma once

#include <map>

#include "ingest/model/interface.h"
#include "ingest/model/route_table.h"

namespace trawl::ingest {

struct BgpNeighbor {
  SourceLines lines;
  bool enabled = true;
  std::string description;
  std::optional<int64_t> peer_as;
  std::optional<int64_t> local_as;  ///< Only where it overrides the process's.
  Constant peer_type;               ///< Of PeerType. Left empty, it follows from the AS numbers.
  std::optional<IpAddress> local_address;
  std::string update_source;  ///< An interface, in any spelling.

  Constant state;  ///< Of BgpSessionState.
  std::optional<IpAddress> peer_router_id;
  // These three are kept for an established session only.
  std::optional<int64_t> seconds_up;
  std::optional<int64_t> advertised_prefixes;
  std::optional<int64_t> received_prefixes;

  // Set across devices.
  std::string peer_device;
  std::string peer_vrf;
};

struct Bgp {
  std::optional<int64_t> as_number;
  std::optional<IpAddress> router_id;
  std::map<IpAddress, BgpNeighbor> neighbors;
};

struct OspfAreaKey {
  std::string process;  ///< Empty on a platform that does not number them.
  std::optional<int64_t> id;
  friend auto operator<=>(const OspfAreaKey&, const OspfAreaKey&) = default;
};

struct OspfArea {
  Constant type;  ///< Of OspfAreaType. Left empty: BACKBONE for area 0, or else STANDARD.
  std::optional<int64_t> lsa_count;
  bool redistributes = false;  ///< Whether its process brings in routes from elsewhere.
};

struct OspfPeer {
  std::string device;
  std::string interface;
  std::string process;
  std::optional<int64_t> cost;
};

/// Its VRF, and its area and process unless they are given, are those of its interface.
struct OspfNeighbor {
  std::string interface;  ///< In any spelling.
  IpAddress router_id;
  std::optional<IpAddress> address;
  Constant role;  ///< Of OspfRole: this device's, not the neighbour's.
  std::string process;
  std::optional<int64_t> area;
  std::optional<OspfPeer> peer;  ///< Set across devices.
};

struct Vrf {
  RouteTable routes;         ///< From show output.
  RouteTable static_routes;  ///< From the configuration; used if no routes were captured.
  std::optional<Bgp> bgp;
  std::map<OspfAreaKey, OspfArea> ospf_areas;

  Bgp& bgp_process() { return bgp ? *bgp : bgp.emplace(); }
};

/// Reads `65001`, or `1.10` in the dotted form.
std::optional<int64_t> parse_as_number(std::string_view text);

/// Reads `1` or `0.0.0.1`.
std::optional<int64_t> parse_ospf_area(std::string_view text);

}  // namespace trawl::ingest
