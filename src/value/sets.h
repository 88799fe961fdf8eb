#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "base/hash.h"

// A set holds records, each in one partition by the digest of its key (docs/sets.md).

namespace trawl {

inline constexpr uint32_t kPartitions = 4096;

/// The fields of `network` that are sets. The key of each is `name`. Every other set is a table.
inline constexpr std::array<std::string_view, 2> kSnapshotSets = {"devices", "endpoints"};

inline uint64_t digest_of(std::string_view key) { return hash_bytes(key); }
inline uint32_t partition_of(std::string_view key) { return digest_of(key) % kPartitions; }

}  // namespace trawl
