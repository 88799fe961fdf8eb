#include "optimizer/drop_unused_lets.h"

#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

/// Goes backwards, so that a variable which only dropped bindings read is dropped too.
void drop_in(Expr& expr, std::vector<bool>& read, PassContext& context) {
  if (expr.is(Op::kVariable)) read[expr.variable->id] = true;
  if (expr.is(Op::kLet)) {
    drop_in(*expr.args[1], read, context);
    if (read[expr.variable->id]) {
      drop_in(*expr.args[0], read, context);
    } else {
      plan::become(expr, expr.args[1]);
    }
    return;
  }
  for (size_t i = expr.args.size(); i-- > 0;) {
    Expr& part = *expr.args[i];
    if (part.is(Op::kBind) && !read[part.variable->id]) {
      context.fired(part, "dropped {}, which nothing reads", part.variable);
      expr.args.erase(expr.args.begin() + static_cast<ptrdiff_t>(i));
    } else {
      drop_in(part, read, context);
    }
  }
}

}  // namespace

void drop_unused_lets(PassContext& context) {
  std::vector<bool> read(context.plan.variable_count());
  for (const plan::Body& body : plan::bodies(context.plan)) drop_in(*body.expr, read, context);
}

}  // namespace trawl::optimizer
