#include <algorithm>

#include <boost/unordered/unordered_flat_map.hpp>
#include "base/hash.h"
#include "base/number_text.h"
#include "ingest/model/interface_name.h"
#include "ingest/show/shapes.h"
#include "ingest/show/topics.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

/// NX-OS's JSON writes `Ethernet1/2-4` for three ports.
template <typename Visit>
void visit_range(std::string_view ports, Visit visit) {
  constexpr int64_t kMostPorts = 4096;
  const size_t dash = ports.rfind('-');
  if (dash == ports.npos) return visit(ports);
  const std::string_view digits = trailing_number(ports.substr(0, dash));
  const std::optional<int64_t> first = parse_integer(digits);
  const std::optional<int64_t> last = parse_integer(ports.substr(dash + 1));
  if (!first || !last || *last < *first || *last > kMostPorts) return visit(ports);
  const std::string stem(ports.substr(0, dash - digits.size()));
  for (int64_t number = *first; number <= *last; ++number) visit(stem + std::to_string(number));
}

/// Visits the ports of a list, without marks such as `*` and `(R)`. What stands for the device
/// itself (`CPU`, `Router`, `sup-eth1`) or for a port of an MLAG peer is left out.
template <typename Visit>
void for_each_port(std::string_view list, Visit visit) {
  static const Shape kPort = shape_named("port");
  for (std::string_view item; !(item = take_item(list)).empty();) {
    const std::string_view port = item.substr(0, kPort(item));
    if (!port.empty() && !is_among(port, "sup-* pet* ppo* peer*")) visit_range(port, visit);
  }
}

struct TextHash {
  using is_transparent = void;  // NOLINT(readability-identifier-naming): the library's name.
  size_t operator()(std::string_view text) const { return hash_bytes(text); }
};

class MacSink {
 public:
  explicit MacSink(DeviceModel& model) : model_(model) {
    for (const auto& [id, vlan] : model.vlans) vlan_by_name_.emplace(vlan.name, id);
  }

  void operator()(const Row& row) {
    const std::optional<MacAddress> mac = row.mac("mac");
    if (!mac) return;
    if (row["type"] != type_) {
      type_ = row["type"];
      is_static_ = is_among(type_, "static* enabled system permanent secure* self s sl se p");
    }
    const Ports ports = ports_in(row["ports"]);
    MacTable::Entry& entry = model_.mac_table.entries.emplace_back();
    entry.address = *mac;
    if (const std::optional<int64_t> vlan = vlan_of(row)) entry.vlan.emplace(*vlan);
    entry.ports = ports.list;
    entry.is_static = is_static_;
    entry.is_tunnelled = ports.has_tunnel;
  }

 private:
  struct Ports {
    uint32_t list = 0;
    bool has_tunnel = false;
  };

  /// A table has many rows for each port, so each list is taken apart once.
  Ports ports_in(std::string_view text) {
    if (const auto found = ports_.find(text); found != ports_.end()) return found->second;
    Ports ports{.list = static_cast<uint32_t>(model_.mac_table.port_lists.size())};
    std::vector<std::string>& names = model_.mac_table.port_lists.emplace_back();
    for_each_port(text, [&](std::string_view port) {
      ports.has_tunnel = ports.has_tunnel || is_among(port, "vx* nve* vtep*");
      if (std::ranges::count(names, port) == 0) names.emplace_back(port);
    });
    ports_.emplace(text, ports);
    return ports;
  }

  [[gnu::always_inline]] std::optional<int64_t> vlan_of(const Row& row) const {
    if (!row.has("name")) return parse_integer(row["vlan"]);
    const auto found = vlan_by_name_.find(row["name"]);
    if (found == vlan_by_name_.end()) return std::nullopt;
    return found->second;
  }

  DeviceModel& model_;
  std::map<std::string_view, int64_t> vlan_by_name_;
  boost::unordered_flat_map<std::string, Ports, TextHash, std::equal_to<>> ports_;
  std::string type_;  ///< Of the last row, which is mostly that of the next.
  bool is_static_ = false;
};

}  // namespace

RowSink vrf_sink(Target& target) {
  return [&](const Row& row) {
    const std::string_view name = target.vrf_name(row).value_or("");
    if (name.empty()) return;
    target.model.vrf(name);
    if (row.has("vrf_id")) target.device.vrf_by_id.emplace(row["vrf_id"], name);
    for_each_port(row["ports"], [&](std::string_view port) {
      Interface* interface = target.interface_named(port);
      if (interface != nullptr && name != kDefaultVrf) interface->vrf = name;
    });
  };
}

RowSink vlan_sink(Target& target) {
  return [&](const Row& row) {
    const std::optional<int64_t> id = row.number("vlan");
    if (!id || *id < 1 || *id > kLastVlan) return;
    Vlan& vlan = target.model.vlans[*id];
    // The column cuts a long name short.
    if (!vlan.name.starts_with(row["name"])) vlan.name = row["name"];
    for_each_port(row["ports"], [&](std::string_view port) {
      if (target.interface_named(port) != nullptr) vlan.members.emplace_back(port);
    });
  };
}

RowSink mac_sink(Target& target) { return MacSink(target.model); }

}  // namespace trawl::ingest::show
