#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Names a costly expression that occurs twice, so that it is computed once, on first use.
///
///   where isPresent(f(x)) select f(x).a   =>   let shared = f(x) where isPresent(shared) ...
void share_expressions(PassContext& context);

}  // namespace trawl::optimizer
