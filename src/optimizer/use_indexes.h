#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Lets the loops that lead down to a test pass over what an index shows to fail it.
///
///   foreach d in network.devices             foreach d in network.devices using found
///   foreach i in d.interfaces          =>    foreach i in d.interfaces using found
///   where i.mtu == 9000                      where i.mtu == 9000
///
/// The test stays, so the plan is right on a snapshot that lacks the index, and the run can choose
/// to scan when too much matches. The test must be total, and its value must read no variable.
void use_indexes(PassContext& context);

}  // namespace trawl::optimizer
