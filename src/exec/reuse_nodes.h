#pragma once

#include "exec/node.h"
#include "plan/plan.h"

// Nodes that evaluate their operand for fewer rows than ask for it.

namespace trawl::exec {

/// Evaluates `value`, which reads no variable, on first use, and shares it between threads. Such a
/// node belongs to one run.
NodePtr once_per_run_node(NodePtr value);

/// Evaluates `value` at most once for each row that binds `anchor`, the last variable it reads.
NodePtr once_per_binding_node(const plan::Variable* anchor, NodePtr value);

/// Evaluates `value` once for each different combination of what it reads within a batch: the
/// `inputs`, and variables bound no later than `anchor`, which may be null. It looks for repeats
/// only while that is the quicker way.
NodePtr once_per_input_node(Nodes inputs, const plan::Variable* anchor, NodePtr value,
                            size_t state);

}  // namespace trawl::exec
