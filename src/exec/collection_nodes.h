#pragma once

#include <vector>

#include "exec/aggregation.h"

// Nodes that run a pipeline for each row of their frame.

namespace trawl::exec {

/// The one measure of an aggregation without keys.
NodePtr reduce_node(Aggregation aggregation);

/// Where a field of a group's record comes from.
struct GroupField {
  bool is_key = false;
  size_t index = 0;  ///< Among the keys, or the measures.

  Word of(const Aggregates& groups, size_t slot) const {
    return is_key ? groups.key(slot)[index] : groups.measures[index][slot];
  }
};

/// A list with a record for each group, in order of first appearance.
NodePtr groups_node(Aggregation aggregation, std::vector<GroupField> fields);

/// How to sort the rows of an aggregation that has no keys and keeps all of each measure: first the
/// sort keys, then the value.
struct Ordering {
  std::vector<bool> descending;  ///< For each sort key.
  bool value_is_fields = false;  ///< Whether the value comes as the fields of a record.
  NodePtr limit;                 ///< Null for none.
  Place limit_place;
};

/// The list of the values, sorted stably.
NodePtr sort_node(Aggregation aggregation, Ordering ordering);

}  // namespace trawl::exec
