#include "value/address.h"

#include <arpa/inet.h>

#include <array>
#include "value/address_bits.h"

namespace trawl {
namespace {

constexpr size_t kIpv6Bytes = 16;

AddressBits from_network_order(const char* bytes) {
  AddressBits bits = 0;
  for (size_t i = 0; i < kIpv6Bytes; ++i) bits = bits << 8 | static_cast<uint8_t>(bytes[i]);
  return bits;
}

std::optional<IpAddress> parse_ipv6(std::string_view text) {
  std::array<char, INET6_ADDRSTRLEN> terminated{};
  if (text.size() >= terminated.size() || text.find('\0') != text.npos) return std::nullopt;
  text.copy(terminated.data(), text.size());
  std::array<char, kIpv6Bytes> bytes{};
  if (inet_pton(AF_INET6, terminated.data(), bytes.data()) != 1) return std::nullopt;
  return IpAddress{true, from_network_order(bytes.data())};
}

}  // namespace

std::optional<IpAddress> parse_ip_address(std::string_view text) {
  if (const auto bits = parse_ipv4(text)) return IpAddress{false, *bits};
  return text.find(':') == text.npos ? std::nullopt : parse_ipv6(text);
}

std::optional<IpSubnet> parse_ip_subnet(std::string_view text) {
  const size_t slash = text.rfind('/');
  if (slash == text.npos) return std::nullopt;
  const auto address = parse_ip_address(text.substr(0, slash));
  if (!address) return std::nullopt;
  text.remove_prefix(slash + 1);
  const auto length = take_decimal(text, address->width());
  if (!length || !text.empty()) return std::nullopt;
  return IpSubnet{*address, static_cast<int>(*length)};
}

std::optional<MacAddress> parse_mac_address(std::string_view text) {
  const int64_t bits = mac_bits(text);
  if (bits < 0) return std::nullopt;
  return MacAddress{static_cast<uint64_t>(bits)};
}

Word box_ipv6(Arena& arena, AddressBits bits, std::optional<int> length) {
  auto [word, data] = allocate_bytes(arena, kIpv6Bytes + (length ? 1 : 0));
  if (length) *data++ = static_cast<char>(*length);
  for (size_t i = kIpv6Bytes; i-- > 0; bits >>= 8) data[i] = static_cast<char>(bits);
  return word;
}

AddressBits unbox_ipv6(Word word) {
  const std::string_view bytes = bytes_of(word);
  return from_network_order(bytes.data() + bytes.size() - kIpv6Bytes);
}

}  // namespace trawl
