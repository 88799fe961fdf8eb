#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace trawl::ingest {

/// Both ends are included.
struct NumberRange {
  uint32_t first = 0;
  uint32_t last = 0;
  friend bool operator==(const NumberRange&, const NumberRange&) = default;
};

/// VLANs, ports or protocols, as ranges that are in order and do not touch.
class NumberSet {
 public:
  NumberSet() = default;
  NumberSet(uint32_t first, uint32_t last) { add(NumberRange{first, last}); }

  /// A range whose ends are the wrong way round is empty.
  void add(NumberRange range);
  void add(const NumberSet& other);
  void remove(const NumberSet& other);

  bool contains(uint32_t number) const;
  bool empty() const { return ranges_.empty(); }
  const std::vector<NumberRange>& ranges() const { return ranges_; }
  friend bool operator==(const NumberSet&, const NumberSet&) = default;

 private:
  std::vector<NumberRange> ranges_;
};

inline constexpr uint32_t kLastVlan = 4094;

inline NumberSet all_vlans() { return {1, kLastVlan}; }

/// Reads a list such as `1,5-9` or `1 5-9`.
std::optional<NumberSet> parse_vlans(std::string_view text);

}  // namespace trawl::ingest
