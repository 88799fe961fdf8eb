#pragma once

#include <functional>

#include "ingest/topology/links.h"

namespace trawl::ingest {

/// Whether a device has BGP or OSPF neighbours, which only the topology can name.
bool has_peers(const DeviceModel& model);

/// What joins the devices of a snapshot: cables, and who owns which address. Immutable.
class Topology {
 public:
  explicit Topology(std::vector<Outline> devices);

  /// Sets the links and the BGP and OSPF peers in the model of the device with that index.
  void connect(size_t device, DeviceModel& model) const;

 private:
  struct Owner {
    const Outline::Address* address;
    uint32_t device;
  };

  /// Higher for a likelier owner, and negative for one that cannot be.
  using Score = std::function<int(const Owner&)>;

  std::span<const Owner> owners_of(const IpAddress& address) const;
  static const Owner* best_of(std::span<const Owner> owners, const Score& score);
  int likelihood(size_t device, std::string_view vrf, const Owner& owner) const;
  const Outline::BgpPeer* session_back(const Owner& owner, const Outline& device) const;
  void connect_bgp(size_t device, std::string_view vrf, const Bgp& bgp, const IpAddress& address,
                   BgpNeighbor& neighbor) const;
  void connect_ospf(size_t device, const DeviceModel& model, OspfNeighbor& neighbor) const;

  std::vector<Outline> devices_;
  std::vector<std::vector<Cable>> cables_;
  std::vector<Owner> owners_;  ///< In order of address, then of AS number.
};

}  // namespace trawl::ingest
