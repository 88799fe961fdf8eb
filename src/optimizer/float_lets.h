#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Moves each `let` above the loops that it does not depend on, but not across a `group`.
///
///   foreach d in ds foreach i in d.interfaces let n = f(d)
///     =>   foreach d in ds let n = f(d) foreach i in d.interfaces
///
/// Its value is computed on first use, so one that can raise may move too.
void float_lets(PassContext& context);

}  // namespace trawl::optimizer
