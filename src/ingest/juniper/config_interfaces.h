#pragma once

#include <set>

#include "ingest/config/rules.h"

namespace trawl::ingest::juniper {

/// The unit that a name stands for where one is expected: unit 0, unless it says. Null if the
/// configuration does not have it.
Interface* find_unit(DeviceModel& model, std::string_view name);

/// Reads interfaces and VLANs, which refer to each other by name and in any order.
class InterfaceReader {
 public:
  explicit InterfaceReader(Reading& reading) : reading_(reading) {}

  /// A statement after `interfaces`, of the logical system that `vrf` stands for.
  void read(std::string_view vrf, const Statement& statement);

  /// A statement after `vlans` or `bridge-domains`.
  void read_vlan(const Statement& statement);

  /// Puts a unit in a routing instance.
  void assign(std::string_view unit, std::string_view instance) { instances_[unit] = instance; }

  /// For an instance that is no VRF, such as a virtual switch.
  void mark_switched(std::string_view instance) { switched_instances_.insert(instance); }

  void finish();

  struct NamedVlan {
    NumberSet ids;
    std::string_view gateway;
    std::vector<std::string_view> units;
  };

  /// The names, numbers and ranges of the VLANs that a port is a member of.
  using Memberships = std::map<Interface*, std::vector<Token>>;

 private:
  void add_vlans();
  void settle_members(Interface& port, const std::vector<Token>& members);

  Reading& reading_;
  std::map<std::string_view, NamedVlan> vlans_;
  Memberships memberships_;
  std::map<std::string_view, std::string_view> instances_;
  std::set<std::string_view> switched_instances_;
};

}  // namespace trawl::ingest::juniper
