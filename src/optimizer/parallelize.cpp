#include "optimizer/parallelize.h"

#include "plan/scopes.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

class Parallelizer {
 public:
  explicit Parallelizer(PassContext& context)
      : context_(context), plan_(context.plan), scopes_(plan_) {}

  /// Goes through what is evaluated at most once.
  void visit(Expr& expr, bool limited) {
    if (expr.is(Op::kComprehension) && scopes_.anchor(expr) == nullptr) mark(expr, limited);
    plan::for_each_part(expr, 0, [&](Expr& part, int loops) {
      if (loops == 0) visit(part, expr.is(Op::kLimit) || (limited && expr.is(Op::kChain)));
    });
  }

 private:
  void mark(Expr& comprehension, bool limited) {
    const auto group = std::ranges::find(comprehension.args, Op::kGroup, &Expr::op);
    const std::span<Expr*> parts(comprehension.args.begin(), group);
    const auto is_loop = [](const Expr* part) { return part->is(Op::kForeach); };
    auto loop = std::ranges::find_if(
        parts, [&](const Expr* part) { return is_loop(part) && !is_short(*part->args[0]); });
    // Each thread would evaluate all that a later loop's source holds.
    const bool costly_source = loop != parts.end() &&
                               scopes_.anchor(*(*loop)->args[0]) != nullptr &&
                               ((*loop)->args[0]->is(Op::kIf) || (*loop)->args[0]->is(Op::kCall)) &&
                               has_inner_work(**loop);
    if (costly_source || (loop == parts.end() && has_inner_work(comprehension)))
      loop = std::ranges::find_if(parts, is_loop);
    // The comprehensions of a chain are marked on their own.
    if (loop == parts.end() || (*loop)->args[0]->is(Op::kChain)) return;
    const bool needs_every_row = group != comprehension.args.end() ||
                                 plan::is_distinct(comprehension) || plan::is_sorted(comprehension);
    if (limited && !needs_every_row) {
      context_.declined(**loop, "one thread: {} stops early, at its limit", **loop);
      return;
    }
    context_.fired(**loop, "{} runs on threads", **loop);
    (*loop)->index = plan::kParallel;
  }

  static bool has_inner_work(const Expr& comprehension) {
    return plan::any_node(comprehension, [&](const Expr& expr) {
      return &expr != &comprehension && (expr.is(Op::kComprehension) || expr.is(Op::kCall));
    });
  }

  /// So few elements do not share out evenly.
  bool is_short(const Expr& source) const {
    const auto is_small = [&](const Expr* end) {
      return end->is(Op::kLiteral) && plan_.rely_on(*end, plan::Trait::kSmall);
    };
    switch (source.op) {
      case Op::kConstant: return is_short(*plan_.declarations[source.index].body);
      case Op::kList: return std::ssize(source.args) <= plan::kFew;
      case Op::kLiteral: return plan_.rely_on(source, plan::Trait::kShort);
      case Op::kConvert:
      case Op::kLookup:
      case Op::kIndex: return is_short(*source.args[0]);
      default: return plan::is_number_range(source) && std::ranges::all_of(source.args, is_small);
    }
  }

  PassContext& context_;
  Plan& plan_;
  const plan::Scopes scopes_;
};

}  // namespace

void parallelize(PassContext& context) {
  Parallelizer parallelizer(context);
  for (const plan::Body& body : plan::bodies(context.plan)) {
    if (body.loops() == 0) parallelizer.visit(*body.expr, false);
  }
}

}  // namespace trawl::optimizer
