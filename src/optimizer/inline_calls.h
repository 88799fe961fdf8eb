#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Replaces a call with the function's body, so that the other passes see through it.
///
///   f(a) = a + a;  f(g(x))   =>   let a = g(x) in a + a
///
/// Leaves the call if the function is large, or the plan has grown too much: calls within calls can
/// double its size at each level.
void inline_calls(PassContext& context);

}  // namespace trawl::optimizer
