#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest {

/// What is set on a neighbour, or on a group or template that neighbours inherit from.
struct PeerSettings {
  SourceLines lines;
  std::vector<std::string> parents;  ///< Groups, the one that counts most first.
  std::optional<int64_t> peer_as;
  std::optional<int64_t> local_as;
  Constant peer_type;
  std::optional<bool> enabled;
  std::string description;
  std::string update_source;
  std::optional<IpAddress> local_address;
};

/// Gathers BGP neighbours and groups in any order, and then works out what each inherits.
class BgpPeers {
 public:
  // Each finds or adds.

  /// A group of the default VRF serves every VRF that has none of that name.
  PeerSettings& group(std::string_view vrf, std::string_view name);
  PeerSettings& neighbor(std::string_view vrf, const IpAddress& address);

  /// For all the neighbours of a VRF.
  PeerSettings& defaults(std::string_view vrf) { return vrfs_[std::string(vrf)].defaults; }

  void add_to(DeviceModel& model) const;

 private:
  struct Peers {
    PeerSettings defaults;
    std::map<std::string, PeerSettings, std::less<>> groups;
    std::map<IpAddress, PeerSettings> neighbors;
  };

  static const PeerSettings* find_group(const Peers& own, std::string_view name);
  PeerSettings inherited(const Peers& own, PeerSettings settings) const;

  std::map<std::string, Peers, std::less<>> vrfs_;
};

/// An address, without the `%interface` that a link-local one may have.
std::optional<IpAddress> parse_peer_address(std::string_view text);

}  // namespace trawl::ingest
