#pragma once

#include <vector>

#include "exec/node.h"
#include "plan/plan.h"

// Nodes that make a value from all of their operands.

namespace trawl::exec {

NodePtr constant_node(Word value);
NodePtr network_node();

NodePtr record_node(Nodes fields);
NodePtr list_node(Nodes elements);
NodePtr alternative_node(size_t index, NodePtr carried);
NodePtr convert_node(NodePtr value, TypeRef from, TypeRef to);

struct BuiltinCall {
  const builtins::Builtin* builtin = nullptr;
  Nodes arguments;
  std::vector<TypeRef> argument_types;
  TypeRef result_type = nullptr;
  Place place;
  size_t state = 0;  ///< See Worker::state.
};

NodePtr builtin_node(BuiltinCall call);

}  // namespace trawl::exec
