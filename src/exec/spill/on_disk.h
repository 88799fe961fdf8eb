#pragma once

#include "exec/collection_nodes.h"
#include "exec/index.h"

// What a HoldingNode does when the work of one row does not fit in memory. Each gives just what the
// node would have made there.

namespace trawl::exec {

/// The list of the groups.
Word group_on_disk(const Aggregation& aggregation, std::span<const GroupField> fields, Frame& base);

/// The list of the first `most` values.
Word sort_on_disk(const Aggregation& aggregation, const Ordering& ordering, size_t most,
                  Frame& base);

/// From an aggregation with keys that keeps all elements. Null if there are none.
std::shared_ptr<const Index> index_on_disk(const Aggregation& aggregation, Frame& base);

}  // namespace trawl::exec
