#pragma once

#include <string>

#include "plan/plan.h"

namespace trawl::plan {

/// What is wrong with the plan's types, scopes or tree; empty if nothing is.
std::string find_flaw(const Plan& plan);

}  // namespace trawl::plan
