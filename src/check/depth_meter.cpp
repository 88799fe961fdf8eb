#include "check/depth_meter.h"

#include <fmt/core.h>

#include <algorithm>

#include "check/limits.h"

namespace trawl::check {

using plan::Op;

size_t DepthMeter::measure(const plan::Expr& root) {
  variables_.resize(plan_.variable_count());
  return depth_of(root);
}

size_t DepthMeter::depth_of(const plan::Expr& expr) {
  size_t below = 0;
  if (expr.op == Op::kVariable) below = variables_[expr.variable->id];
  if (expr.op == Op::kCall || expr.op == Op::kConstant) below = declarations_[expr.index];
  for (size_t i = 0; i < expr.args.size(); ++i) {
    const size_t depth = depth_of(*expr.args[i]);
    if (i == 0 && (expr.op == Op::kLet || expr.op == Op::kBind)) {
      variables_[expr.variable->id] = depth;
    }
    below = std::max(below, expr.op == Op::kComprehension ? depth + i : depth);
  }
  if (below >= kDeepestPlan) refuse(expr.place);
  return below + 1;
}

void DepthMeter::refuse(Place place) const {
  reporter_.refuse({Code::kTooDeep, place,
                    fmt::format("a query may nest {} levels at most, counting through the "
                                "declarations and variables that it uses",
                                kDeepestPlan)});
}

}  // namespace trawl::check
