#pragma once

#include <span>

#include "ingest/show/json_rows.h"
#include "ingest/show/text_rows.h"

namespace trawl::ingest::show {

/// What an output's rows are about, in the order in which a device's outputs are read.
enum Topic : uint8_t {
  kInventory,
  kVersion,
  kVrfs,
  kInterfaces,
  kHsrp,
  kVrrp,
  kVlans,
  kCdp,
  kLldp,
  kBgp,
  kOspf,
  kArp,
  kMacTable,
  kRoutes,
};

/// A command that is read. The first of a platform's that fits is taken, and within a topic
/// outputs are read in the table's order, so the fuller come first.
struct Command {
  /// As Request::words has them. A word that ends in `?` may be left out.
  std::string_view words;
  Topic topic;
  Rules (*text)();
  JsonScopes (*json)() = nullptr;
};

// Each is in its vendor's folder.
std::span<const Command> ios_commands();  ///< For IOS XE and IOS XR too.
std::span<const Command> nxos_commands();
std::span<const Command> eos_commands();
std::span<const Command> junos_commands();
std::span<const Command> frr_commands();
std::span<const Command> fortios_commands();
std::span<const Command> panos_commands();
std::span<const Command> sros_commands();

/// For the end of a table's rules: any other line with an IP address is reported.
inline Rules unread_addresses() { return {{kUnread, "~{:address}"}}; }

}  // namespace trawl::ingest::show
