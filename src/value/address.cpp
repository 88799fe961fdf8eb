#include "value/address.h"

#include <arpa/inet.h>

#include <array>

namespace trawl {
namespace {

constexpr size_t kIpv6Bytes = 16;

/// Takes a number up to `most`, written without leading zeros, off the front of `text`.
[[gnu::always_inline]] inline std::optional<uint32_t> take_decimal(std::string_view& text,
                                                                   uint32_t most) {
  uint32_t number = 0;
  size_t size = 0;
  for (; size < text.size() && size < 4 && text[size] >= '0' && text[size] <= '9'; ++size) {
    number = number * 10 + (text[size] - '0');
  }
  if (size == 0 || number > most || (size > 1 && text[0] == '0')) return std::nullopt;
  text.remove_prefix(size);
  return number;
}

[[gnu::always_inline]] inline std::optional<uint32_t> parse_ipv4(std::string_view text) {
  uint32_t bits = 0;
  for (int part = 0; part < 4; ++part) {
    if (part > 0) {
      if (!text.starts_with('.')) return std::nullopt;
      text.remove_prefix(1);
    }
    const auto number = take_decimal(text, 255);
    if (!number) return std::nullopt;
    bits = bits << 8 | *number;
  }
  if (!text.empty()) return std::nullopt;
  return bits;
}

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

/// By byte, its value as a hexadecimal digit, or -1.
constexpr auto kHexDigits = [] {
  std::array<int8_t, 256> digits{};
  digits.fill(-1);
  for (int8_t value = 0; value < 16; ++value) {
    digits["0123456789abcdef"[value]] = digits["0123456789ABCDEF"[value]] = value;
  }
  return digits;
}();

/// Twelve digits in groups. Negative if the text, which is of the right size, is anything else.
template <size_t kGroup>
int64_t mac_bits(std::string_view text, char separator) {
  int64_t bits = 0;
#pragma GCC unroll 12
  for (size_t digit = 0; digit < 12; ++digit) {
    const size_t at = digit + digit / kGroup;
    if (digit > 0 && digit % kGroup == 0 && text[at - 1] != separator) return -1;
    bits = bits << 4 | kHexDigits[static_cast<uint8_t>(text[at])];
  }
  return bits;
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
  const bool dotted = text.size() == 14;
  if (!dotted && (text.size() != 17 || (text[2] != ':' && text[2] != '-'))) return std::nullopt;
  const int64_t bits = dotted ? mac_bits<4>(text, '.') : mac_bits<2>(text, text[2]);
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
