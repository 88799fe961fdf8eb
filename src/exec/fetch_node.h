#pragma once

#include "exec/node.h"
#include "plan/plan.h"

namespace trawl::exec {

/// A call of `_fetch`, which reads no variable: the rows that a source gives for a request.
///
/// The node adds itself to `fetches`, which must last as long as the run. Once any of those is
/// needed, all whose values are literals are sent side by side. Rows go to the run's memory as they
/// arrive, and so to disk if there are many. A request that is still under way ends with its node.
NodePtr fetch_node(const plan::Plan& plan, const plan::Expr& call, NodePtr values, Nodes& fetches);

}  // namespace trawl::exec
