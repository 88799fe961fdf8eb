#pragma once

#include <cstdint>
#include <string_view>

namespace trawl {

/// XXH3: the same on every machine and in every release, so it may be stored.
uint64_t hash_bytes(std::string_view bytes);

/// 2^64 over the golden ratio. The top bits of its multiples are spread evenly.
inline constexpr uint64_t kHashMultiplier = 0x9e3779b97f4a7c15ULL;

/// Folds a number into a hash. Every bit of either affects every bit of the result.
inline uint64_t hash_combine(uint64_t hash, uint64_t number) {
  const auto product =
      static_cast<__uint128_t>(hash ^ number ^ 0x2545f4914f6cdd1dULL) * kHashMultiplier;
  return static_cast<uint64_t>(product) ^ static_cast<uint64_t>(product >> 64);
}

}  // namespace trawl
