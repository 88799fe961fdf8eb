#include "optimizer/inline_calls.h"

#include "plan/build.h"
#include "plan/scopes.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

/// Also bounds how deep the executor recurses, through a chain of arguments that each wait for the
/// one before.
constexpr size_t kMostGrowth = 16'000;

/// An argument that is read once takes the parameter's place, unless it could make the tree deep.
constexpr size_t kLargestMovedArgument = 200;

class Inliner {
 public:
  Inliner(Plan& plan, size_t largest) : plan_(plan), largest_(largest), uses_(plan) {}

  void inline_in(const plan::Body& body) {
    visit(*body.expr);
    // A parameter that was passed on may now be read in several places.
    if (body.loops() > 0) uses_.recount(plan_, *body.declaration);
  }

 private:
  void visit(Expr& expr) {
    for (Expr* arg : expr.args) visit(*arg);
    if (!expr.is(Op::kCall)) return;
    const plan::Declaration& function = plan_.declarations[expr.index];
    // The query is often one call, of its `@query` function, which then costs nothing to inline.
    const size_t size = &expr == plan_.main ? 0 : plan::size_up_to(*function.body, largest_);
    if (size > largest_ || growth_ + size > kMostGrowth) return;
    growth_ += size;
    plan::become(expr, expand(expr, function));
  }

  Expr* expand(const Expr& call, const plan::Declaration& function) {
    plan::Copier copier(plan_);
    std::vector<size_t> bound;
    for (size_t i = 0; i < call.args.size(); ++i) {
      const Expr& arg = *call.args[i];
      const Variable* parameter = function.parameters[i];
      const bool moved = uses_.once(parameter) &&
                         plan::size_up_to(arg, kLargestMovedArgument) <= kLargestMovedArgument;
      if (moved || plan::is_path(arg) || arg.is(Op::kLiteral)) {
        copier.replace(parameter, &arg);
      } else {
        copier.rename(parameter);
        bound.insert(bound.begin(), i);
      }
    }
    Expr* result = copier.copy(*function.body);
    for (const size_t i : bound) {
      result = plan::Builder(plan_, call.place)
                   .let(copier.rename(function.parameters[i]), call.args[i], result);
    }
    return result;
  }

  Plan& plan_;
  size_t largest_;
  plan::Uses uses_;
  size_t growth_ = 0;
};

}  // namespace

void inline_calls(PassContext& context) {
  if (context.plan.declarations.empty()) return;
  Inliner inliner(context.plan, context.options.largest_inlined);
  for (const plan::Body& body : plan::bodies(context.plan)) inliner.inline_in(body);
}

}  // namespace trawl::optimizer
