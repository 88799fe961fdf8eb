#pragma once

#include <deque>
#include <unordered_map>

#include "ingest/model/acl_rule.h"
#include "ingest/model/mac_table.h"
#include "ingest/model/vrf.h"

namespace trawl::ingest {

/// Interfaces in the order they were first named. References to them stay valid.
class Interfaces {
 public:
  /// Finds one by any spelling, or adds it, and with a unit its parent.
  Interface& operator[](std::string_view name);

  /// Null if there is none.
  Interface* find(std::string_view name);
  const Interface* find(std::string_view name) const;

  auto begin() { return all_.begin(); }
  auto end() { return all_.end(); }
  auto begin() const { return all_.begin(); }
  auto end() const { return all_.end(); }

 private:
  std::deque<Interface> all_;
  std::unordered_map<std::string, size_t> by_key_;
};

struct DevicePart {
  std::string name;  ///< One that is empty or repeated is made unique.
  std::string part_id;
  std::string serial_number;
  Constant type;  ///< Of DevicePartType.
  std::string description;
  std::string version_id;
};

struct Vlan {
  std::string name;
  /// Ports, in any spelling, beyond those whose `switchport` says that they carry it.
  std::vector<std::string> members;
};

/// What is known of one device. The configuration is read into it first, and then show output. An
/// empty text or an unset optional is "not captured".
struct DeviceModel {
  Constant os;  ///< Of OS.
  std::string os_version;
  std::string model;
  std::string hostname;
  std::string domain;
  Constant device_type;  ///< Of DeviceType.
  std::optional<int64_t> uptime_seconds;
  std::vector<DevicePart> parts;

  Interfaces interfaces;
  std::map<int64_t, Vlan> vlans;
  MacTable mac_table;
  std::map<std::string, Vrf, std::less<>> vrfs{{std::string(kDefaultVrf), {}}};
  std::vector<OspfNeighbor> ospf_neighbors;  ///< Of those that repeat, the first is kept.
  std::vector<AclRule> acl_rules;            ///< In order.

  /// Finds or adds. An empty name is the default VRF's.
  Vrf& vrf(std::string_view name);

  /// Sorts the ARP and MAC tables, to which rows were added as they came, and removes repeats.
  void settle_tables();
};

inline std::string_view vrf_name(const Interface& interface) {
  return interface.vrf.empty() ? kDefaultVrf : std::string_view(interface.vrf);
}

}  // namespace trawl::ingest
