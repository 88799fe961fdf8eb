#include "ingest/model/interface_layout.h"

#include "ingest/model/interface_name.h"

namespace trawl::ingest {

AddressHolder address_holder(const Interface& interface) {
  if (interface.type == "IF_ROUTED_VLAN") {
    return interface.vlan ? AddressHolder::kRoutedVlan : AddressHolder::kBridge;
  }
  if (interface.type == "IF_BRIDGE") return AddressHolder::kBridge;
  return interface.type.starts_with("IF_TUNNEL") ? AddressHolder::kTunnel
                                                 : AddressHolder::kSubinterface;
}

const Interface* port_of(const Interfaces& all, const Interface& interface) {
  const std::string_view parent = parent_name(interface.name);
  if (parent.empty() || !parent_name(parent).empty()) return nullptr;
  return address_holder(interface) == AddressHolder::kSubinterface ? all.find(parent) : nullptr;
}

Constant layer_of(const Interface& interface) {
  if (!interface.layer.empty()) return interface.layer;
  if (!interface.addresses.empty() || !interface.vrf.empty()) return "L3";
  if (interface.switchport) return "L2";
  return interface.type == "IF_LOOPBACK" || interface.type == "IF_ROUTED_VLAN" ? "L3" : "";
}

bool is_own_subinterface(const Interface& port) {
  if (address_holder(port) != AddressHolder::kSubinterface) return false;
  return port.layer == "L3" || !port.addresses.empty() || !port.vrf.empty() ||
         !port.neighbors.empty() || !port.fhrp_groups.empty() || !port.gateway_addresses.empty();
}

InterfacePlace place_of(const Interfaces& all, const Interface& interface) {
  if (const Interface* port = port_of(all, interface)) return {port->name, interface.name};
  return {interface.name, is_own_subinterface(interface) ? std::string_view(interface.name) : ""};
}

InterfacePlace place_of(const Interfaces& all, std::string_view name) {
  const Interface* interface = all.find(name);
  return interface != nullptr ? place_of(all, *interface) : InterfacePlace{name, ""};
}

}  // namespace trawl::ingest
