#pragma once

#include <array>
#include <cstdint>
#include <string_view>

namespace trawl::engine {

/// What a cache did for one query.
enum class CacheUse : uint8_t { kOff, kMiss, kHit, kDerived };

constexpr std::string_view name_of(CacheUse use) {
  return std::array{"off", "miss", "hit", "derived"}[static_cast<size_t>(use)];
}

struct CacheSize {
  size_t entries = 0;
  size_t bytes = 0;
};

}  // namespace trawl::engine
