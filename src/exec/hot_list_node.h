#pragma once

#include "exec/node.h"
#include "plan/plan.h"

namespace trawl::exec {

/// Gives `lists`, which are about to be searched for `value`. Once the long stored ones among them
/// have been searched often, it evaluates `index` with `list` bound to each, and from then on gives
/// only the matches. So a join costs at most a few times the better of scanning and indexing.
NodePtr hot_list_node(NodePtr lists, const plan::Variable* list, NodePtr index, NodePtr value,
                      size_t state);

}  // namespace trawl::exec
