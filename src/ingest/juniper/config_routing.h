#pragma once

#include "ingest/config/bgp_peers.h"

namespace trawl::ingest::juniper {

/// Reads static routes, BGP and OSPF.
class RoutingReader {
 public:
  explicit RoutingReader(Reading& reading) : reading_(reading) {}

  /// A statement that starts with `routing-options` or `protocols`.
  void read(std::string_view vrf, const Statement& statement);

  /// The interfaces must be complete.
  void finish();

  struct OspfPort {
    int64_t area = 0;
    std::optional<int64_t> cost;
  };

  /// What an instance says that takes effect once all is read.
  struct Instance {
    std::optional<int64_t> as_number;
    std::optional<IpAddress> router_id;
    std::map<std::string_view, OspfPort> ospf_ports;
    bool ospf_exports = false;
  };

 private:
  void finish_ospf(std::string_view vrf, const Instance& instance);

  Reading& reading_;
  BgpPeers peers_;
  std::map<std::string_view, Instance> instances_;
};

}  // namespace trawl::ingest::juniper
