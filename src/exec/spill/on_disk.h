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
std::shared_ptr<const Index> hash_index_on_disk(const Aggregation& aggregation, Frame& base);

/// From an aggregation without keys that keeps all of an address or subnet, and all elements. Null
/// if there are none.
std::shared_ptr<const Index> prefix_index_on_disk(Aggregation aggregation, plan::IndexKind kind,
                                                  TypeRef value_type, Frame& base);

}  // namespace trawl::exec
