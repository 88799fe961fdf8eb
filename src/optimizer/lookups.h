#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Finds the elements that match a key, instead of testing each.
///
///   foreach x in c where x.f == k   =>   foreach x in _lookup(c, "f", k)
///   k in c                          =>   !isEmpty(_lookup(c, x -> x, k))
///
/// Loops and filters between the `foreach` and the test go into the index if they do not depend on
/// the loops around. The value sought must be total, unless it is the first thing tested; where
/// the key can raise, the test stays as well. Declines where `c`
/// is built for this one use.
void lookups(PassContext& context);

}  // namespace trawl::optimizer
