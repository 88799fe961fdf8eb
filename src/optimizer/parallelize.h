#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Marks the loop whose elements threads share out, in each comprehension that runs only once.
///
/// It is the first loop that is not known to be short. Under a `limit` that can stop the loop early
/// there is none.
void parallelize(PassContext& context);

}  // namespace trawl::optimizer
