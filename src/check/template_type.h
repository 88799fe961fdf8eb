#pragma once

#include "check/reporter.h"
#include "plan/plan.h"

namespace trawl::check {

/// The type of the rows of `textfsm`, from its first argument. The error type, once a mistake in
/// that has been reported.
TypeRef template_row_type(const plan::Expr& argument, plan::Plan& plan, const Reporter& reporter);

}  // namespace trawl::check
