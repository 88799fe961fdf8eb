#pragma once

namespace trawl::ingest {

/// How much of a device is wanted. Each is read twice: first for what other devices refer to.
enum class Scope {
  /// Interfaces with their addresses and VRFs, CDP and LLDP neighbours, and BGP's own AS and router
  /// id. Routes, ARP, MAC tables and ACLs need not be read, and notes are discarded.
  kTopology,
  kEverything,
};

}  // namespace trawl::ingest
