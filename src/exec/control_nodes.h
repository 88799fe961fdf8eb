#pragma once

#include <vector>

#include "exec/node.h"
#include "exec/worker.h"
#include "plan/plan.h"

// Nodes that decide which rows an operand sees, or what its variables are.

namespace trawl::exec {

struct Case {
  NodePtr condition;
  Place place;
  NodePtr result;
  bool when = true;  ///< The value of the condition that chooses this case.
};

/// For each row, the result of the first case that it meets. Serves `if` chains, `&&` and `||`.
NodePtr cases_node(std::vector<Case> cases, NodePtr otherwise);

/// Whether each of `lists` has more elements than a few batches do. False for null.
NodePtr is_long_node(NodePtr lists);

/// `value`, which raises `message` if it is null.
NodePtr present_node(NodePtr value, std::string_view message, Place place);

struct Arm {
  uint32_t alternative = plan::kOtherwise;
  const plan::Variable* carried = nullptr;
  NodePtr result;
};

NodePtr when_node(NodePtr subject, TypeRef type, std::vector<Arm> arms, Place place);

NodePtr let_node(const plan::Variable* variable, NodePtr value, NodePtr body);

/// A call of a function that was too large to inline.
NodePtr call_node(std::vector<const plan::Variable*> parameters, Nodes arguments, NodePtr body);

/// `value`, as a step of its own in the profile.
NodePtr step_node(NodePtr value, StepId step);

}  // namespace trawl::exec
