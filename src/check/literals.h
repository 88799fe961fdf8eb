#pragma once

#include "check/reporter.h"
#include "plan/plan.h"
#include "syntax/tree.h"

namespace trawl::check {

/// A number, string, Bool, matcher or data literal as a kLiteral, of the error type if malformed.
plan::Expr* lower_literal(const syntax::Node& node, plan::Plan& plan, const Reporter& reporter);

}  // namespace trawl::check
