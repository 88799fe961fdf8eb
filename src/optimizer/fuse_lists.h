#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Feeds the elements of a list to its one reader, instead of building it.
///
///   foreach x in (foreach y in c select f(y)) ...   =>   foreach y in c let x = f(y) ...
///   length(foreach ...)                             =>   _count(foreach ...)
///   foreach x in a + b                              runs over a, then over b
///
/// Leaves a list that would otherwise be built once and then read in a loop.
void fuse_lists(PassContext& context);

}  // namespace trawl::optimizer
