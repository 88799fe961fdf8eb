#include "optimizer/fold_constants.h"

#include "base/error.h"
#include "plan/build.h"
#include "plan/evaluate.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

class Folder {
 public:
  explicit Folder(PassContext& context) : context_(context), plan_(context.plan) {}

  void visit(Expr& expr) {
    for (Expr* arg : expr.args) visit(*arg);
    switch (expr.op) {
      case Op::kConstant:
        // A list or record keeps its name, for `explain` and so that it is there only once.
        if (expr.type->orders_as_words() && literal_behind(expr) != nullptr) {
          expr = {.type = expr.type, .place = expr.place, .index = literal_behind(expr)->index};
        }
        break;
      case Op::kIf:
      case Op::kAnd:
      case Op::kOr: fold_choice(expr); break;
      case Op::kField:
      case Op::kRecord:
      case Op::kList:
      case Op::kAlternative:
      case Op::kConvert:
      case Op::kBuiltin: fold(expr); break;
      default: break;
    }
  }

 private:
  const Expr* literal_behind(const Expr& expr) const {
    if (expr.is(Op::kConstant)) return literal_behind(*plan_.declarations[expr.index].body);
    return expr.is(Op::kLiteral) ? &expr : nullptr;
  }

  void fold_choice(Expr& expr) {
    const Word condition = expr.args[0]->is(Op::kLiteral) ? plan_.rely_on(*expr.args[0]) : kNull;
    if (condition == kNull) return;
    const bool decided = expr.is(Op::kIf) || (condition != 0) == expr.is(Op::kOr);
    // `true && e` is not `e`: it raises on null.
    if (!decided) return;
    context_.fired(expr, "kept one side of {}", expr);
    plan::become(expr, expr.args[!expr.is(Op::kIf) ? 0 : condition != 0 ? 1 : 2]);
  }

  void fold(Expr& expr) {
    if (expr.is(Op::kBuiltin) && (expr.builtin->reads_environment || expr.calls("fromTo"))) return;
    const auto known = [&](const Expr* arg) { return literal_behind(*arg) != nullptr; };
    if (!std::ranges::all_of(expr.args, known)) return;
    // Matchers of one type can differ in which captures may be null, which a literal would forget.
    const auto is_matcher = [](const Expr* arg) {
      return arg->type->element != nullptr && !arg->type->is_collection();
    };
    if (!expr.is(Op::kBuiltin) && std::ranges::any_of(expr.args, is_matcher)) return;
    Expr* formula = plan_.make(expr);
    for (Expr*& arg : formula->args) {
      arg = plan_.make({.type = arg->type, .index = literal_behind(*arg)->index});
    }
    try {
      const Word value = evaluator_.evaluate(*formula);
      if (expr.is(Op::kBuiltin)) context_.fired(expr, "computed {}", expr);
      plan::become(expr, plan_.literal(expr.type, value, expr.place));
      plan_.slots.back().formula = formula;
      return;
    } catch (const Fault& fault) {
      context_.declined(expr, "not folded: {} fails if it is reached: {}", expr, fault.message);
    } catch (const Error&) {
      context_.declined(expr, "not folded: {} is too large", expr);
    }
    // Other values may fold, and deserve a plan in which they do.
    for (const Expr* arg : formula->args) plan_.rely_on(*arg);
  }

  PassContext& context_;
  Plan& plan_;
  plan::Evaluator evaluator_{plan_};
};

}  // namespace

void fold_constants(PassContext& context) {
  Folder folder(context);
  for (const plan::Body& body : plan::bodies(context.plan)) folder.visit(*body.expr);
}

}  // namespace trawl::optimizer
