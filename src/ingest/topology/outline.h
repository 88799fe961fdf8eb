#pragma once

#include "ingest/model/device_model.h"

namespace trawl::ingest {

/// What other devices may refer to in one device. Small enough to keep for all of them at once.
struct Outline {
  struct Address {
    IpSubnet subnet;
    std::string vrf;
    std::string interface;
    bool enabled = true;
    std::optional<int64_t> as_number;
    std::optional<IpAddress> bgp_router_id;
    std::string ospf_process;
    std::optional<int64_t> ospf_cost;
  };

  struct BgpPeer {
    std::string vrf;
    IpAddress address;
    std::optional<int64_t> as_number;
  };

  /// A neighbour as CDP or LLDP announced it on one of this device's ports.
  struct Sighting {
    std::string local_port;
    std::string device;
    std::string port;
  };

  Outline() = default;
  /// Ports are of use only `with_cables`, which is whether any device may have sightings.
  Outline(std::string device_name, const DeviceModel& model, bool with_cables);

  /// The port that a neighbour means by a name in any spelling, a MAC address or a description.
  /// Null if there is not exactly one.
  const std::string* find_port(std::string_view announced) const;

  bool owns(const IpAddress& address) const;

  std::string name;
  std::string hostname;
  std::string domain;
  std::vector<Address> addresses;  ///< In order of address.
  std::vector<BgpPeer> bgp_peers;  ///< In order of VRF, then of address.
  std::vector<Sighting> sightings;

 private:
  void add_port(const Interface& interface, std::string_view port);

  std::vector<std::string> ports_;
  std::vector<std::pair<uint64_t, uint32_t>>
      port_labels_;  ///< A label's hash and its port; in order.
};

}  // namespace trawl::ingest
