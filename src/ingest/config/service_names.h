#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Each reads a number, or a name that some vendor's filters have for one.

namespace trawl::ingest {

std::optional<uint32_t> protocol_number(std::string_view word);
std::optional<uint32_t> port_number(std::string_view word);

struct IcmpMessage {
  uint32_t type = 0;
  std::optional<uint32_t> code;
};

std::optional<IcmpMessage> icmp_message(std::string_view word, bool v6);

inline constexpr uint32_t kIcmp = 1;
inline constexpr uint32_t kTcp = 6;
inline constexpr uint32_t kUdp = 17;
inline constexpr uint32_t kIcmpV6 = 58;

}  // namespace trawl::ingest
