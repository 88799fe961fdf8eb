#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Removes each `let` that nothing reads.
void drop_unused_lets(PassContext& context);

}  // namespace trawl::optimizer
