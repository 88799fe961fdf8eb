#include <algorithm>

#include "base/number_text.h"
#include "ingest/show/topics.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

constexpr Constant kEstablished = "ESTABLISHED";

constexpr auto kSessionStates = std::to_array<Meaning>({
    {"estab* notnegotiated noneg (noneg) (policy)", kEstablished},
    {"idle* shut* closing clearing deleted", "IDLE"},
    {"active*", "ACTIVE"},
    {"connect*", "CONNECT"},
    {"opensent*", "OPENSENT"},
    {"openconf*", "OPENCONFIRM"},
});

/// Nothing for 0.0.0.0, which stands for one that is not known yet.
std::optional<IpAddress> router_id(const Row& row, Field field) {
  const std::optional<IpAddress> id = row.address(field);
  return id && id->bits != 0 ? id : std::nullopt;
}

std::optional<int64_t> as_number(const Row& row, Field field) {
  const std::optional<int64_t> number = row.read(field, parse_as_number, "an AS number");
  return number == 0 ? std::nullopt : number;
}

class BgpSink {
 public:
  explicit BgpSink(Target& target) : target_(target) {}

  void operator()(const Row& row) {
    if (row.has("inactive")) return;
    const std::optional<IpAddress> address = row.address("neighbor");
    if (!address && !row.has("process_as")) return;
    const std::optional<std::string_view> stated = target_.vrf_name(row);
    if (!stated) return;
    const bool same_entry = row["neighbor"].data() == entry_ && address;
    if (!same_entry) vrf_ = address ? vrf_of(row, *address, *stated) : *stated;
    entry_ = row["neighbor"].data();
    Bgp& bgp = target_.model.vrf(vrf_).bgp_process();
    update(bgp.as_number, as_number(row, "process_as"));
    // The heading above the neighbours of several VRFs has the default one's id.
    if (stated->empty() ? vrf_.empty() : vrf_ == *stated) {
      update(bgp.router_id, router_id(row, "router_id"));
    }
    if (!address) return;
    BgpNeighbor& neighbor = bgp.neighbors[*address];
    read_identity(row, bgp, neighbor);
    read_state(row, neighbor);
    // Junos counts a VPN's route again in each table that imports it.
    if (!row.has("table") ||
        split_table_name(row["table"]).instance == (vrf_.empty() ? kDefaultVrf : vrf_)) {
      count_prefixes(row, neighbor);
    }
  }

 private:
  /// Summaries on IOS and Junos list the neighbours of all VRFs without saying whose each is.
  std::string_view vrf_of(const Row& row, const IpAddress& address, std::string_view stated) const {
    if (row.has("vrf") || !target_.request.vrf.empty()) return stated;
    const std::optional<int64_t> peer_as = parse_as_number(row["peer_as"]);
    const auto is_there = [&](const Vrf& vrf) {
      if (!vrf.bgp || !vrf.bgp->neighbors.contains(address)) return false;
      const std::optional<int64_t>& known = vrf.bgp->neighbors.at(address).peer_as;
      return !known || !peer_as || known == peer_as;
    };
    const auto& vrfs = target_.model.vrfs;
    const auto likely = vrfs.find(stated.empty() ? kDefaultVrf : stated);
    if (likely != vrfs.end() && is_there(likely->second)) return stated;
    for (const auto& [name, vrf] : vrfs) {
      if (is_there(vrf)) return name;
    }
    return stated;
  }

  static void read_identity(const Row& row, Bgp& bgp, BgpNeighbor& neighbor) {
    const std::optional<int64_t> local_as = as_number(row, "local_as");
    if (!bgp.as_number) bgp.as_number = local_as;
    if (local_as && local_as != bgp.as_number) neighbor.local_as = local_as;
    update(neighbor.peer_as, as_number(row, "peer_as"));
    update(neighbor.peer_router_id, router_id(row, "peer_id"));
    update(neighbor.local_address, router_id(row, "address"));
    if (is_among(row["type"], "internal ibgp")) neighbor.peer_type = "INTERNAL";
    if (is_among(row["type"], "external ebgp")) neighbor.peer_type = "EXTERNAL";
    if (neighbor.description.empty()) neighbor.description = row["description"];
  }

  static void read_state(const Row& row, BgpNeighbor& neighbor) {
    const std::string_view text = row["state"];
    const Constant state = parse_integer(text) ? kEstablished : meaning_of(text, kSessionStates);
    if (state.empty() && !text.empty()) row.report("state", "is not a state of a BGP session");
    update(neighbor.state, state);
    if (text.find("Admin") != text.npos || row.has("shut") ||
        is_among(row["admin"], "down admin*")) {
      neighbor.enabled = false;
    }
    if (state == kEstablished && !neighbor.seconds_up)
      neighbor.seconds_up = parse_duration(row["uptime"]);
  }

  /// One output's address families add up. Of several outputs, the fullest counts.
  void count_prefixes(const Row& row, BgpNeighbor& neighbor) {
    const auto add = [](std::optional<int64_t> count, int64_t& sum, std::optional<int64_t>& total) {
      if (!count || *count < 0 || *count > UINT32_MAX) return;
      sum += *count;
      total = std::max(sum, total.value_or(0));
    };
    auto& [received, sent] = sums_[&neighbor];
    add(parse_integer(row.has("received") ? row["received"] : row["state"]), received,
        neighbor.received_prefixes);
    add(parse_integer(row["sent"]), sent, neighbor.advertised_prefixes);
  }

  Target& target_;
  const char* entry_ = nullptr;  ///< Where the last row's neighbour was written.
  std::string vrf_;              ///< Of that neighbour.
  std::map<const BgpNeighbor*, std::pair<int64_t, int64_t>> sums_;
};

Constant own_role(const Row& row, const Interface& interface) {
  const auto is_own = [&](Field field) {
    return std::ranges::count(interface.addresses, row.address(field), &IpSubnet::address) > 0;
  };
  if (is_own("designated")) return "DESIGNATED_ROUTER";
  return is_own("backup_designated") ? "BACKUP_DESIGNATED_ROUTER" : "";
}

}  // namespace

RowSink bgp_sink(Target& target) { return BgpSink(target); }

RowSink ospf_sink(Target& target) {
  return [&](const Row& row) {
    if (is_among(row["state"], "down* attempt*")) return;
    const std::optional<IpAddress> id = row.address("peer_id");
    if (!id) return;
    const Interface* interface = target.interface(row);
    if (interface == nullptr) return row.report("peer_id", "is a neighbour on no interface");
    target.model.ospf_neighbors.push_back({.interface = interface->name,
                                           .router_id = *id,
                                           .address = row.address("address"),
                                           .role = own_role(row, *interface),
                                           .process = std::string(row["process"]),
                                           .area = row.read("area", parse_ospf_area, "an area")});
  };
}

}  // namespace trawl::ingest::show
