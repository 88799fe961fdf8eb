#pragma once

#include <functional>

#include "exec/spill/spill.h"

namespace trawl::exec {

/// Takes some of the groups, which are valid during the call. They are in order of first
/// appearance, and have one more measure: the position of each one's first row.
using TakeGroups = std::function<void(size_t member, const Aggregates& groups, Worker& worker)>;

/// Aggregates on disk. Rows go to partitions by the hash of their keys; each partition is then
/// aggregated in memory, or split again if it does not fit. Each call of `take` gets all the groups
/// within some range of `hash_rows`.
void aggregate_by_partition(const Aggregation& aggregation, const Spill& spill,
                            const TakeGroups& take);

}  // namespace trawl::exec
