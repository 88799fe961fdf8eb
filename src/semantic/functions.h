#pragma once

#include "semantic/operand.h"

namespace trawl::semantic {

/// One of SQL's operators or scalar functions, on the translations of its arguments. Throws a
/// Mistake.
Operand apply_function(const Expr& call, std::vector<Operand> args);

}  // namespace trawl::semantic
