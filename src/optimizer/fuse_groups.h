#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Aggregates the members of a group as they arrive, instead of keeping them.
///
///   group v as vs by k as key select length(vs)   =>   group _count(v) as n by k as key select n
///
/// Also through a comprehension over the members. The work is then done for every group, even one
/// that a later filter discards, so it must be total.
void fuse_groups(PassContext& context);

}  // namespace trawl::optimizer
