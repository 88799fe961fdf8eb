#include "base/number_text.h"
#include "ingest/show/shapes.h"
#include "ingest/show/topics.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

constexpr Constant kConnected = "DIRECT_CONNECTED";
constexpr Constant kReceive = "RECEIVE";

/// Codes in which case matters, since `o` is ODR and `O` is OSPF.
Constant protocol_of_code(std::string_view code, Constant os) {
  const bool frr = os == "CUMULUS" || os == "LINUX";
  if (code == "EX") return "EIGRP";
  switch (code.size() > 3 ? ' ' : code[0]) {
    case 'C':
    case 'L': return kConnected;
    case 'S':
    case 'U': return "STATIC";
    case 'B': return "BGP";
    case 'O': return "OSPF";
    case 'R': return code == "R" ? "RIP" : "";
    case 'i':
    case 'I': return "ISIS";
    case 'D': return code == "D" && !frr ? "EIGRP" : "";
    case 'E': return frr ? "EIGRP" : "";
    case 'A': return os == "ARISTA_EOS" ? "LOCAL_AGGREGATE" : "";
    case 'o': return code == "o" ? "ODR" : "";
    case 'm': return "OMP";
    default: return {};
  }
}

constexpr auto kProtocolNames = std::to_array<Meaning>({
    {"direct connected local hsrp vrrp* glbp broadcast am hmm attached*", kConnected},
    {"aggregate bgpaggregate ospfaggregate", "LOCAL_AGGREGATE"},
    {"static* droproute", "STATIC"},
    {"bgp* ebgp ibgp", "BGP"},
    {"ospf*", "OSPF"},
    {"isis* is", "ISIS"},
    {"eigrp*", "EIGRP"},
    {"rip*", "RIP"},
    {"ldp", "LDP"},
    {"rsvp", "RSVP"},
    {"pim", "PIM"},
    {"igmp mld", "IGMP"},
    {"vpn", "VPN"},
});

constexpr auto kActions = std::to_array<Meaning>({
    {"drop discard reject unreachable blackhole", "DROP"},
    {"receive local multirecv", kReceive},
    {"broadcast", "BROADCAST"},
});

/// What a route's code or protocol says of it.
struct Origin {
  Constant protocol;
  Constant type;  ///< Of NextHopType, if it follows.
};

Origin origin_of(std::string_view code, Constant os) {
  const std::string_view word = code.substr(0, shape_named("letters")(code));
  Origin origin{.protocol = meaning_of(word, kProtocolNames)};
  if (origin.protocol.empty() && !word.empty()) origin.protocol = protocol_of_code(word, os);
  if (origin.protocol.empty()) origin.protocol = "UNKNOWN";
  if (word == "L" || is_among(word, "lc local hsrp vrrp* glbp")) origin.type = kReceive;
  if (is_among(word, "broadcast")) origin.type = "BROADCAST";
  return origin;
}

int classful_length(const IpAddress& address) {
  const auto first_byte = static_cast<int>(address.bits >> 24);
  if (address.bits == 0) return 0;
  if (first_byte < 128) return 8;
  return first_byte < 192 ? 16 : 24;
}

/// IOS leaves out a length that the "is subnetted" heading of the major network gave, or that
/// follows from the address's class.
int implied_length(const Row& row, const IpAddress& address) {
  if (address.v6) return address.width();
  const int natural = classful_length(address);
  const std::optional<IpSubnet> heading = parse_ip_subnet(row["classful"]);
  const IpSubnet major{address, natural};
  if (heading && IpSubnet{heading->address, natural}.first() == major.first())
    return heading->length;
  return major.first() == address ? natural : -1;
}

std::optional<IpSubnet> prefix_of(const Row& row) {
  if (row["prefix"].find('/') != std::string_view::npos) return row.subnet("prefix");
  const std::optional<IpAddress> address = row.address("prefix");
  if (!address) return std::nullopt;
  const int64_t length = row.has("length") ? parse_prefix_length(row["length"]).value_or(-1)
                                           : implied_length(row, *address);
  if (length >= 0 && length <= address->width())
    return IpSubnet{*address, static_cast<int>(length)};
  row.report("prefix", "was left out: neither its line nor a heading gives its prefix length");
  return std::nullopt;
}

class RouteSink {
 public:
  explicit RouteSink(Target& target) : target_(target) {}

  void operator()(const Row& row) {
    const bool has_hop = row.has("next_hop") || row.has("interface") || row.has("action") ||
                         row.has("drop") || row.has("lookup_vrf") || row.has("lookup_table");
    RouteTable* table = table_of(row, has_hop);
    if (table == nullptr) return;
    if (!row.has("prefix")) {
      if (row.has("next_hop") && !row.has("inactive")) {
        row.report("next_hop", "is the next hop of no route that was read");
      }
      return;
    }
    if (row.has("inactive") || (row.has("backup") && !row.has("installed"))) return;
    const std::optional<IpSubnet> prefix = prefix_of(row);
    if (!prefix) return;
    read_hop(row);
    // Junos gathers the ways of several routes, which it lists just before, under this name.
    if (row["code"] != "Multipath") {
      last_route_ = {row["prefix"], hop_.protocol};
    } else if (last_route_.first == row["prefix"]) {
      hop_.protocol = last_route_.second;
    }
    if (!has_hop && hop_.type.empty()) {
      // Host bits are the sign of a line that was cut off within its length.
      if (prefix->address != prefix->first())
        return row.report("prefix", "was left out: its line is cut off");
      hop_.type = "UNDEFINED";
      row.report("prefix", "was kept without a next hop, since none could be read");
    }
    table->add(*prefix, hop_, static_cast<uint16_t>(2 * target_.rank + row.has("backup")));
  }

 private:
  /// Null for a table of another kind than unicast routes, and for a heading that says nothing.
  RouteTable* table_of(const Row& row, bool has_hop) {
    const std::string_view family = row.has("table") ? split_table_name(row["table"]).family : "";
    if (!family.empty() && family != "inet.0" && family != "inet6.0") return nullptr;
    const bool is_heading = !has_hop && !row.has("prefix");
    if (is_heading && !row.has("heading")) return nullptr;
    const std::optional<std::string_view> name = target_.vrf_name(row);
    if (!name) return nullptr;
    if (table_ == nullptr || *name != vrf_) {
      vrf_ = *name;
      table_ = &target_.model.vrf(vrf_).routes;
    }
    // An empty answer to a narrower question does not say that the table is empty.
    if (is_heading && target_.request.arguments == 0) {
      table_->mark_known(family.empty() ? target_.request.v6 : family == "inet6.0");
    }
    return table_;
  }

  const Origin& origin(std::string_view code) {
    const auto found = origins_.find(code);
    if (found != origins_.end()) return found->second;
    return origins_.emplace(code, origin_of(code, target_.model.os)).first->second;
  }

  void read_hop(const Row& row) {
    const Origin& from = origin(row["code"]);
    hop_.protocol = from.protocol;
    // NX-OS prints its own address as the next hop of a connected route.
    hop_.address = from.protocol == kConnected ? std::nullopt : row.address("next_hop");
    if (hop_.address && hop_.address->bits == 0) hop_.address.reset();
    hop_.interface = row["interface"];
    hop_.weight = row.number("weight");
    hop_.vrf = lookup_vrf(row);
    hop_.pushed_labels.clear();
    read_labels(row["labels"]);
    hop_.type = row.has("action") ? meaning_of(row["action"], kActions) : "";
    if (hop_.type.empty()) hop_.type = from.type;
    if (!hop_.type.empty()) return;
    if (row.has("drop") || hop_.interface == "Null0") {
      hop_.type = "DROP";
    } else if (hop_.interface.empty() && !hop_.address && !hop_.vrf.empty()) {
      hop_.type = "VRF_FORWARDED";
    }
  }

  std::string_view lookup_vrf(const Row& row) const {
    std::string_view name = row["lookup_vrf"];
    if (row.has("lookup_table")) name = split_table_name(row["lookup_table"]).instance;
    if (name.empty()) return name;
    // NX-OS adds the family where it differs from the route's.
    if (name.ends_with(":IPv4") || name.ends_with(":IPv6")) name = name.substr(0, name.rfind(':'));
    return name == (vrf_.empty() ? kDefaultVrf : vrf_) ? "" : name;
  }

  void read_labels(std::string_view text) {
    static const Shape kNumber = shape_named("number");
    while (!text.empty()) {
      const size_t digits = kNumber(text);
      if (const auto label = parse_integer(text.substr(0, digits)))
        hop_.pushed_labels.push_back(*label);
      text.remove_prefix(std::max<size_t>(digits, 1));
    }
  }

  Target& target_;
  std::string vrf_;
  RouteTable* table_ = nullptr;
  std::map<std::string, Origin, std::less<>> origins_;
  std::pair<std::string_view, Constant> last_route_;  ///< Its prefix and protocol.
  NextHop hop_;  ///< Used again for each row, so that none allocates.
};

}  // namespace

RowSink route_sink(Target& target) { return RouteSink(target); }

}  // namespace trawl::ingest::show
