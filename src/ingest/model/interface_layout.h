#pragma once

#include "ingest/model/device_model.h"

namespace trawl::ingest {

/// Which field of an Iface holds an interface's addresses.
enum class AddressHolder { kSubinterface, kRoutedVlan, kBridge, kTunnel };

AddressHolder address_holder(const Interface& interface);

/// The port that has `interface` among its subinterfaces. Null if it is an Iface itself, as a unit
/// that is an SVI or a tunnel is.
const Interface* port_of(const Interfaces& all, const Interface& interface);

/// The constant of Layer, if anything tells.
Constant layer_of(const Interface& interface);

/// Whether a port is also a subinterface of the same name, which holds its addresses.
bool is_own_subinterface(const Interface& port);

/// How records refer to an interface.
struct InterfacePlace {
  std::string_view iface;
  std::string_view subinterface;  ///< Empty for none.
};

InterfacePlace place_of(const Interfaces& all, const Interface& interface);

/// For any spelling. A name that the device does not have stays as it is.
InterfacePlace place_of(const Interfaces& all, std::string_view name);

}  // namespace trawl::ingest
