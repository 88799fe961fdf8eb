#pragma once

#include "check/compile.h"
#include "check/program.h"

namespace trawl::check {

/// Sets the plan's main expression and primary key, from the main expression or the `@query`
/// function of `root`.
void lower_query(Program& program, const Module& root, const Options& options);

}  // namespace trawl::check
