#pragma once

#include <optional>
#include <vector>

#include "check/compile.h"
#include "check/program.h"

namespace trawl::check {

/// A literal for each parameter of the `@query` function; nothing after a mistake. `function` is
/// null for a main expression, which takes no arguments. `place` stands for the query as a whole.
std::optional<std::vector<Argument>> read_query_arguments(Program& program,
                                                          const Definition* function, Place place,
                                                          const Options& options);

/// Puts other arguments in the slots of a plan. Returns whether they are free of mistakes.
bool bind_query_arguments(plan::Plan& plan, const Options& options);

/// Arguments that serve for analysis; nothing if a parameter has no type, or holds a matcher.
std::optional<std::vector<Argument>> make_up_arguments(Program& program,
                                                       const Definition& function);

}  // namespace trawl::check
