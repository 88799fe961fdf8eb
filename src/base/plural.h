#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace trawl {

/// As in "1 row" and "2 rows".
inline std::string count_of(uint64_t count, std::string_view noun) {
  return std::to_string(count).append(" ").append(noun).append(count == 1 ? "" : "s");
}

}  // namespace trawl
