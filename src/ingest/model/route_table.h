#pragma once

#include <array>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/model/constant.h"
#include "value/address.h"

namespace trawl::ingest {

struct NextHop {
  Constant type;      ///< Of NextHopType. Left empty: REMOTE with an address, or else ATTACHED.
  Constant protocol;  ///< Of OriginProtocol.
  std::optional<IpAddress> address;
  std::string interface;  ///< In any spelling.
  std::string vrf;        ///< Where the look-up continues, if elsewhere.
  std::vector<int64_t> pushed_labels;
  std::optional<int64_t> weight;
  friend auto operator<=>(const NextHop&, const NextHop&) = default;
};

/// The routes of one VRF, of both families, at 24 bytes for each next hop of each.
class RouteTable {
 public:
  /// Adds a next hop to a prefix, whose host bits are dropped; repeats do no harm. Where several
  /// outputs show one prefix, give each its own `source`: the next hops of the lowest are kept.
  void add(const IpSubnet& prefix, const NextHop& hop, uint16_t source = 0);

  /// For a table that was seen and may be empty. `add` does this too.
  void mark_known(bool v6) { known_[v6 ? 1 : 0] = true; }
  bool is_known(bool v6) const { return known_[v6 ? 1 : 0]; }

  /// The distinct next hops, by their numbers.
  std::vector<const NextHop*> hops() const;

  using Visit = std::function<void(const IpSubnet&, std::span<const uint32_t> hops)>;

  /// Visits each prefix of a family once, in order, with the numbers of its next hops.
  void for_each(bool v6, const Visit& visit);

 private:
  struct Entry {
    uint64_t high;
    uint64_t low;
    uint8_t length;
    uint16_t source;
    uint32_t hop;
    friend auto operator<=>(const Entry&, const Entry&) = default;
  };

  struct HopHash {
    size_t operator()(const NextHop& hop) const;
  };

  std::array<std::vector<Entry>, 2> entries_;
  std::array<bool, 2> known_{};
  std::unordered_map<NextHop, uint32_t, HopHash> hop_numbers_;
};

}  // namespace trawl::ingest
