#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Names what does not depend on the loops around it, outside them.
///
///   foreach d in ds foreach i in d.interfaces where p(i, f(d))
///     =>   foreach d in ds let invariant = f(d) foreach i in d.interfaces where p(i, invariant)
///
/// What depends on no variable becomes a constant, which threads share. Either is computed on first
/// use. Leaves what is cheaper to compute than to keep.
void hoist_invariants(PassContext& context);

}  // namespace trawl::optimizer
