#pragma once

#include <optional>
#include <string_view>

#include "value/word.h"

namespace trawl {

using AddressBits = __uint128_t;

struct IpAddress {
  bool v6 = false;
  AddressBits bits = 0;

  int width() const { return v6 ? 128 : 32; }
  friend auto operator<=>(const IpAddress&, const IpAddress&) = default;
};

/// Keeps its host bits.
struct IpSubnet {
  IpAddress address;
  int length = 0;

  AddressBits host_mask() const {
    const int hosts = address.width() - length;
    return hosts == 128 ? ~AddressBits{0} : (AddressBits{1} << hosts) - 1;
  }
  IpAddress first() const { return {address.v6, address.bits & ~host_mask()}; }
  IpAddress last() const { return {address.v6, address.bits | host_mask()}; }
  friend bool operator==(const IpSubnet&, const IpSubnet&) = default;
};

struct MacAddress {
  uint64_t bits = 0;
  friend auto operator<=>(const MacAddress&, const MacAddress&) = default;
};

std::optional<IpAddress> parse_ip_address(std::string_view text);
std::optional<IpSubnet> parse_ip_subnet(std::string_view text);
std::optional<MacAddress> parse_mac_address(std::string_view text);

// IPv6 is boxed in network byte order, so that its bytes compare as the numbers do.
Word box_ipv6(Arena& arena, AddressBits bits, std::optional<int> length);
AddressBits unbox_ipv6(Word word);

inline Word make_address(Arena& arena, const IpAddress& address) {
  return address.v6 ? box_ipv6(arena, address.bits, std::nullopt) : static_cast<Word>(address.bits);
}

inline IpAddress address_of(Word word) {
  if (is_inline(word)) return {false, static_cast<uint32_t>(word)};
  return {true, unbox_ipv6(word)};
}

inline Word make_subnet(Arena& arena, const IpSubnet& subnet) {
  if (subnet.address.v6) return box_ipv6(arena, subnet.address.bits, subnet.length);
  return Word{subnet.length} << 32 | static_cast<Word>(subnet.address.bits);
}

inline IpSubnet subnet_of(Word word) {
  if (is_inline(word)) return {address_of(word), static_cast<int>(word >> 32)};
  return {address_of(word), static_cast<uint8_t>(bytes_of(word)[0])};
}

}  // namespace trawl
