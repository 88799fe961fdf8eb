#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Evaluates what depends on literals alone.
///
///   ipAddress("192.0.2.1")   =>   IP_ADDRESS("192.0.2.1")
///
/// Leaves a call that fails, to fail if it is reached; one that reads the snapshot; and one whose
/// result is large.
void fold_constants(PassContext& context);

}  // namespace trawl::optimizer
