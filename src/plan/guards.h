#pragma once

#include "plan/plan.h"

namespace trawl::plan {

/// Finishes a plan that was made from `origin` and has had new values put in some of its slots: it
/// computes again what was folded from those. Returns whether all that the passes relied on still
/// holds. If not, the plan must not run.
bool settle(Plan& plan, const Plan& origin);

}  // namespace trawl::plan
