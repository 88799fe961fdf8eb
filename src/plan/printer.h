#pragma once

#include <string>

#include "plan/plan.h"

namespace trawl::plan {

enum class Brackets {
  kNone,
  kAnalyses,  ///< ⸢total⸣, ⸤may be null⸥ and ⟪used once⟫.
};

/// The plan as NQE-like source: the declarations it uses, with their types, then the query.
std::string print_plan(const Plan& plan, Brackets brackets);

/// One expression or qualifier on one line, cut short if it is long. For messages.
std::string print_briefly(const Plan& plan, const Expr& expr);

}  // namespace trawl::plan
