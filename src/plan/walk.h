#pragma once

#include "plan/plan.h"

namespace trawl::plan {

/// Whether the query, or a declaration that it uses, mentions `network`.
bool reads_network(const Plan& plan);

}  // namespace trawl::plan
