#include "optimizer/hoist_invariants.h"

#include "optimizer/naming.h"
#include "plan/build.h"

namespace trawl::optimizer {
namespace {

class Hoister {
 public:
  Hoister(PassContext& context, Naming& naming)
      : context_(context), naming_(naming), scopes_(naming.scopes()) {}

  void visit(Expr& expr, int loops) {
    const bool costly = loops > 0 && worth_naming(expr);
    if (!costly || !hoist(expr, loops, "invariant")) visit_parts(expr, loops);
  }

 private:
  bool hoist(Expr& expr, int loops, const std::string& name) {
    const Variable* anchor = scopes_.anchor(expr);
    if (anchor != nullptr && (scopes_.level(anchor) >= loops || !naming_.can_follow(anchor)))
      return false;
    if (anchor == nullptr) {
      context_.fired(expr, "{} is computed once", expr);
    } else {
      context_.fired(expr, "{} is computed once for each {}", expr, anchor);
    }
    visit_at_home(expr);
    naming_.name(expr, anchor, name);
    return true;
  }

  /// For what is evaluated where its last variable is bound, whatever loops are around it.
  void visit_at_home(Expr& expr) {
    const int home = scopes_.level(expr);
    scopes_.add(expr, home);
    visit_parts(expr, home);
  }

  void visit_parts(Expr& expr, int loops) {
    while (expr.is(Op::kLet) && hoist_binding(expr, loops, expr)) plan::become(expr, expr.args[1]);
    std::vector<const Expr*> gone;
    plan::for_each_part(expr, loops, [&](Expr& part, int around) {
      // Moving a `let` within its own comprehension is the work of float-lets.
      if (part.is(Op::kBind) && hoist_binding(part, loops, expr)) {
        gone.push_back(&part);
      } else if (part.is(Op::kIndex)) {
        visit_at_home(part);
      } else if (is_streamed(part, expr)) {
        visit_parts(part, around);
      } else {
        visit(part, around);
      }
    });
    for (const Expr* binding : gone) std::erase(expr.args, binding);
    naming_.leave(expr);
  }

  /// Naming these would build a list that is otherwise never built.
  static bool is_streamed(const Expr& part, const Expr& whole) {
    if (whole.is(Op::kLimit) || whole.is(Op::kReduce) || whole.is(Op::kIndex))
      return &part == whole.args[0];
    return plan::is_number_range(part) && (whole.is(Op::kForeach) || whole.is(Op::kChain));
  }

  /// An invariant `let` goes however cheap it is, so that what reads it can go too.
  bool hoist_binding(Expr& binding, int loops, Expr& scope) {
    Expr& value = *binding.args[0];
    const bool is_name = plan::is_path(value) || value.is(Op::kLiteral);
    if (is_name ? scopes_.level(value) >= loops && scopes_.anchor(value) != nullptr
                : !hoist(value, loops, binding.variable->name)) {
      return false;
    }
    plan::substitute(context_.plan, scope, binding.variable, value);
    return true;
  }

  PassContext& context_;
  Naming& naming_;
  plan::Scopes& scopes_;
};

}  // namespace

void hoist_invariants(PassContext& context) {
  Naming naming(context.plan);
  Hoister hoister(context, naming);
  name_in_bodies(context.plan, naming, [&](Expr& body, int loops) { hoister.visit(body, loops); });
}

}  // namespace trawl::optimizer
