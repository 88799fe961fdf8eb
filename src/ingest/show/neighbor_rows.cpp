#include <algorithm>

#include "ingest/model/interface_name.h"
#include "ingest/show/shapes.h"
#include "ingest/show/topics.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

constexpr auto kCapabilityWords = std::to_array<Meaning>({
    {"router", "ROUTER"},
    {"bridge switch trans-bridge source-route-bridge", "BRIDGE"},
    {"host station*", "STATION"},
    {"phone telephone", "TELEPHONE"},
    {"repeater", "REPEATER"},
    {"wlan*", "WLAN_AP"},
    {"docsis*", "CABLE_DEVICE"},
    {"other", "OTHER"},
});

/// What tells CDP from LLDP.
struct Discovery {
  std::vector<DiscoveredNeighbor> Interface::* neighbors;
  /// The letter for each of kCapabilityWords; a second one follows in a further round.
  std::string_view letters;
};

constexpr Discovery kCdp{&Interface::cdp, "RSHPr    T       B"};
constexpr Discovery kLldp{&Interface::lldp, "RBSTPWCO"};

std::vector<Constant> capabilities_in(std::string_view text, const Discovery& protocol) {
  std::vector<Constant> found;
  const auto add = [&](Constant capability) {
    if (!capability.empty() && std::ranges::count(found, capability) == 0)
      found.push_back(capability);
  };
  for (std::string_view item; !(item = take_item(text)).empty();) {
    add(meaning_of(item, kCapabilityWords));
    if (item.find_first_not_of(protocol.letters) != item.npos) continue;
    for (const char letter : item) {
      add(kCapabilityWords[protocol.letters.find(letter) % kCapabilityWords.size()].constant);
    }
  }
  return found;
}

std::string_view announced(std::string_view text) {
  if (text.size() >= 2 && text.starts_with('"') && text.ends_with('"')) {
    text = text.substr(1, text.size() - 2);
  }
  return text == "not advertised" || text == "null" || text == "-" ? "" : text;
}

/// A summary cuts names and ports short, and puts a chassis id where there is no name.
bool are_same(const DiscoveredNeighbor& known, const DiscoveredNeighbor& heard, bool by_name) {
  const auto starts_alike = [](std::string_view a, std::string_view b) {
    return a.starts_with(b) || b.starts_with(a);
  };
  if (!starts_alike(known.device, heard.device)) return false;
  return by_name || interface_key(known.port) == interface_key(heard.port);
}

class DiscoverySink {
 public:
  DiscoverySink(Target& target, const Discovery& protocol) : target_(target), protocol_(protocol) {}

  void operator()(const Row& row) {
    if (!row.has("peer") && !row.has("peer_port")) return;
    std::string_view name = row["interface"];
    if (target_.model.os == "JUNOS") update(name, parent_name(name));
    Interface* interface = target_.interface_named(name);
    if (interface == nullptr) {
      return row.report(row.has("peer") ? Field("peer") : Field("peer_port"),
                        "is a neighbour whose local port this output does not give");
    }
    std::string_view peer = announced(row["peer"]);
    // NX-OS adds its serial number to its name.
    if (&protocol_ == &kCdp) peer = peer.substr(0, peer.find('('));
    add(interface->*protocol_.neighbors,
        {std::string(peer), std::string(announced(row["peer_port"])),
         capabilities_in(row["capabilities"], protocol_)});
  }

 private:
  void add(std::vector<DiscoveredNeighbor>& neighbors, DiscoveredNeighbor heard) {
    const size_t earlier =
        from_other_outputs_.try_emplace(&neighbors, neighbors.size()).first->second;
    const auto is_repeat = [&](const DiscoveredNeighbor& known) {
      return are_same(known, heard, !known.device.empty());
    };
    if (std::ranges::none_of(std::span(neighbors).first(earlier), is_repeat)) {
      neighbors.push_back(std::move(heard));
    }
  }

  Target& target_;
  const Discovery& protocol_;
  std::map<const void*, size_t> from_other_outputs_;
};

/// For a static entry, which is printed without its interface.
Interface* interface_towards(Target& target, const Row& row, const IpAddress& address) {
  const std::string_view vrf = target.vrf_name(row).value_or("");
  for (Interface& interface : target.model.interfaces) {
    const auto holds = [&](const IpSubnet& own) {
      return own.first() <= address && address <= own.last();
    };
    const bool in_vrf = vrf_name(interface) == (vrf.empty() ? kDefaultVrf : vrf);
    if (in_vrf && std::ranges::any_of(interface.addresses, holds)) return &interface;
  }
  row.report("address", "was left out: it has no interface, and lies in no known subnet");
  return nullptr;
}

}  // namespace

RowSink arp_sink(Target& target) {
  return [&](const Row& row) {
    const std::optional<IpAddress> address = row.address("address");
    const std::optional<MacAddress> mac = row.mac("mac");
    // One that is incomplete has no MAC address, or one of zeros.
    if (!address || !mac || mac->bits == 0) return;
    Interface* interface =
        row.has("interface") ? target.interface(row) : interface_towards(target, row, *address);
    if (interface == nullptr) return;
    // Part by part, since a copy of the whole would wait for the parts to reach the cache.
    ArpEntry& entry = interface->neighbors.emplace_back();
    entry.address.v6 = address->v6;
    entry.address.bits = address->bits;
    entry.mac = *mac;
  };
}

RowSink cdp_sink(Target& target) { return DiscoverySink(target, kCdp); }
RowSink lldp_sink(Target& target) { return DiscoverySink(target, kLldp); }

}  // namespace trawl::ingest::show
