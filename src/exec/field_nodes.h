#pragma once

#include <string_view>
#include <vector>

#include "exec/node.h"
#include "plan/plan.h"

namespace trawl::exec {

struct FieldRead {
  size_t index = 0;
  std::string_view name;
  Place place;
};

/// A variable, then some fields. They are read once for each row that bound the variable, however
/// many rows have come of it since.
NodePtr path_node(const plan::Variable* variable, std::vector<FieldRead> fields = {});

/// Null where that path is, and elsewhere any other word. A stored column without nulls is not
/// read.
NodePtr presence_node(const plan::Variable* variable, std::vector<FieldRead> fields);

NodePtr field_node(NodePtr record, FieldRead field);

}  // namespace trawl::exec
