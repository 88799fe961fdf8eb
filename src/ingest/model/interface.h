#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "ingest/model/constant.h"
#include "ingest/model/number_set.h"
#include "value/address.h"

namespace trawl::ingest {

/// From ARP or from neighbour discovery.
struct ArpEntry {
  IpAddress address;
  MacAddress mac;
};

/// Lines of the configuration's text, from 0, in any order. Each stands for those beneath it too.
using SourceLines = std::vector<uint32_t>;

struct FhrpGroup {
  enum class Protocol : uint8_t { kHsrp, kVrrp };

  Protocol protocol = Protocol::kHsrp;
  bool v6 = false;
  int64_t id = 0;
  Constant state;                    ///< Of FhrpState.
  std::vector<IpAddress> addresses;  ///< The primary one first.
};

struct Switchport {
  Constant mode;  ///< Of VlanModeType.
  std::optional<int64_t> access_vlan;
  std::optional<int64_t> native_vlan;
  std::optional<int64_t> voice_vlan;
  std::optional<NumberSet> trunk_vlans;  ///< All, unless set.
};

/// What CDP or LLDP heard on a port.
struct DiscoveredNeighbor {
  std::string device;  ///< As announced; empty if it was not.
  std::string port;
  std::vector<Constant> capabilities;  ///< Of PeerCapability.
};

struct PortLink {
  std::string device;
  std::string port;
  friend auto operator<=>(const PortLink&, const PortLink&) = default;
};

/// Anything with an interface's name: a port, a subinterface or unit, an SVI, a tunnel. Which
/// records it becomes is settled by interface_records.h. An empty text is "not captured".
struct Interface {
  std::string name;
  std::vector<std::string> other_spellings;
  SourceLines lines;  ///< Empty for one that is not in the configuration.
  Constant type;      ///< Of IfaceType. At first, what the name implies.
  Constant layer;     ///< Of Layer. Left empty, it follows from addresses and `switchport`.
  std::string description;
  std::optional<bool> enabled;  ///< One that is only ever mentioned counts as enabled.
  Constant oper_status;         ///< Of OperStatus.
  std::optional<int64_t> mtu;   ///< Without the Ethernet header.

  std::optional<MacAddress> mac;
  Constant duplex;  ///< Of DuplexMode.
  std::optional<int64_t> speed_mbps;
  std::optional<Switchport> switchport;
  std::string aggregate;        ///< Any spelling of the aggregate that it is a member of.
  std::optional<bool> bundled;  ///< Whether it is active in that aggregate.
  std::string bridge;           ///< Any spelling of the bridge that it is a member of.

  std::optional<int64_t> vlan;  ///< The tag of a subinterface, or the VLAN of an SVI.
  std::optional<int64_t> inner_vlan;
  std::string vrf;                  ///< Empty for the default one.
  std::vector<IpSubnet> addresses;  ///< Of both families, with their host bits. May repeat.
  std::vector<FhrpGroup> fhrp_groups;
  std::vector<IpSubnet> gateway_addresses;  ///< Shared with other devices, outside any group.
  std::vector<ArpEntry> neighbors;          ///< Of those with one address, the first is kept.
  Constant multicast_mode;                  ///< Of MulticastMode, for IPv4.
  std::optional<IpAddress> tunnel_source;
  std::optional<IpAddress> tunnel_destination;
  std::vector<std::string> inbound_acls;
  std::vector<std::string> outbound_acls;

  std::string ospf_process;
  std::optional<int64_t> ospf_area;
  std::optional<int64_t> ospf_cost;

  std::vector<DiscoveredNeighbor> cdp;
  std::vector<DiscoveredNeighbor> lldp;
  std::vector<PortLink> links;  ///< Set across devices.

  /// Finds or adds.
  FhrpGroup& fhrp_group(FhrpGroup::Protocol protocol, bool v6, int64_t id);
  Switchport& switched() { return switchport ? *switchport : switchport.emplace(); }
};

}  // namespace trawl::ingest
