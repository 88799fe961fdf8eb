#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <string_view>

namespace trawl::ingest::show {

struct FieldInfo {
  std::string_view name;
  std::string_view shape = "word";  ///< What it matches in a pattern: see shapes.h.
};

/// The vocabulary that vendors' tables and the code that fills the model have in common.
inline constexpr auto kFields = std::to_array<FieldInfo>({
    {"section"},  // Which rules apply: see Rule::section.
    {"vrf"},
    {"vrf_id", "number"},
    {"table"},  // A Junos routing table, such as `blue.inet.0`.
    {"name", "text"},
    {"description", "text"},
    {"type"},
    {"state"},
    {"uptime", "text"},
    {"days"},  // With the next two, to be added to `uptime`.
    {"hours"},
    {"minutes"},
    {"address", "prefix"},
    {"length", "number"},  // A number, a mask, or a subnet that has that length.
    {"mac", "mac"},
    {"vlan", "number"},
    {"ports", "ports"},
    // Platform
    {"version"},
    {"model"},
    {"hostname"},
    {"serial"},
    {"part_id"},
    {"revision"},
    {"depth", "number"},
    // Interfaces
    {"interface", "port"},
    {"admin"},
    {"oper"},
    {"up"},  // These three are set where JSON has a flag instead of a status.
    {"down"},
    {"shut"},
    {"mtu", "number"},
    {"speed", "speed"},
    {"kilobits", "number"},  // The bandwidth.
    {"bits", "number"},      // The speed.
    {"duplex"},
    {"inner_vlan", "number"},
    {"shared"},    // Set if the address is a gateway's that other devices have too.
    {"borrowed"},  // Set if the address is another interface's.
    {"tunnel_source", "address"},
    {"tunnel_destination", "address"},
    {"aggregate", "port"},
    {"bundled"},
    {"mode", "text"},
    {"access_vlan", "number"},
    {"native_vlan", "number"},
    {"voice_vlan", "number"},
    {"trunk_vlans", "vlans"},
    {"more_vlans", "vlans"},
    {"group", "number"},
    // Routes
    {"heading"},  // Set once a table is known to have been printed.
    {"prefix", "prefix"},
    {"classful", "prefix"},  // From "is subnetted".
    {"code", "code"},
    {"next_hop", "address"},
    {"lookup_vrf"},
    {"lookup_table"},
    {"action"},
    {"drop"},
    {"labels", "text"},
    {"weight", "number"},
    {"inactive"},  // Set on a row that is to be passed over.
    {"backup"},    // Set if it is not the best route; it then counts only if it is `installed`.
    {"installed"},
    // Neighbours
    {"peer", "text"},
    {"peer_port", "text"},
    {"capabilities", "text"},
    {"neighbor", "address"},
    {"peer_as", "dotted"},
    {"local_as", "dotted"},
    {"process_as", "dotted"},
    {"peer_id"},
    {"router_id"},
    {"received", "number"},
    {"sent", "number"},
    {"process"},
    {"area", "dotted"},
    {"designated", "address"},
    {"backup_designated", "address"},
});

/// One of kFields. A misspelt literal does not compile.
class Field {
 public:
  // NOLINTNEXTLINE(google-explicit-constructor): so that `row["vrf"]` reads well.
  consteval Field(const char* name) : Field(named(name)) {}

  /// A name that is not among kFields is a bug, and throws.
  static constexpr Field named(std::string_view name) {
    const size_t index = std::ranges::find(kFields, name, &FieldInfo::name) - kFields.begin();
    static_cast<void>(kFields.at(index));
    return Field(index);
  }

  constexpr size_t index() const { return index_; }
  constexpr const FieldInfo& info() const { return kFields[index_]; }

 private:
  constexpr explicit Field(size_t index) : index_(static_cast<uint8_t>(index)) {}

  uint8_t index_;
};

}  // namespace trawl::ingest::show
