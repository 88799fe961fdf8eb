#include "optimizer/float_lets.h"

#include "optimizer/qualifiers.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

void float_in(std::vector<Expr*>& parts, PassContext& context) {
  for (size_t i = 0; i < parts.size(); ++i) {
    if (!parts[i]->is(Op::kBind)) continue;
    // It lands below the filters there, which may be its guards.
    const size_t earliest = earliest_position(parts, i);
    const Expr* loop = first_loop({&parts[earliest], &parts[i]});
    if (loop == nullptr) continue;
    context.fired(*parts[i], "moved {} above {}", *parts[i], *loop);
    move_up(parts, i, std::ranges::find(parts, loop) - parts.begin());
  }
}

}  // namespace

void float_lets(PassContext& context) {
  for (const plan::Body& body : plan::bodies(context.plan)) {
    plan::for_each_node(*body.expr, [&](Expr& expr) {
      if (expr.is(Op::kComprehension)) float_in(expr.args, context);
    });
  }
}

}  // namespace trawl::optimizer
