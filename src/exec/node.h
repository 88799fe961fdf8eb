#pragma once

#include <memory>
#include <vector>

#include "exec/column.h"

namespace trawl::exec {

class Frame;

/// A compiled expression. It is shared between threads, so what changes lives in the Worker.
class Node {
 public:
  virtual ~Node() = default;

  /// A value for each row of `frame`, valid as long as the frame's arena. Every row is one that
  /// evaluation really reaches, so an error on any of them is the query's.
  virtual Column evaluate(Frame& frame) const = 0;
};

using NodePtr = std::shared_ptr<const Node>;
using Nodes = std::vector<NodePtr>;

}  // namespace trawl::exec
