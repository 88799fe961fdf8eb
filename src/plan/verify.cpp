#include "plan/verify.h"

#include <fmt/core.h>

#include <unordered_set>

#include "plan/printer.h"
#include "plan/walk.h"

namespace trawl::plan {
namespace {

class Verifier {
 public:
  explicit Verifier(const Plan& plan) : plan_(plan) {}

  std::string run() {
    for (const Body& body : bodies(plan_)) {
      scope_.clear();
      if (body.declaration != nullptr) scope_ = body.declaration->parameters;
      visit(*body.expr);
    }
    return flaw_;
  }

 private:
  void require(bool holds, const Expr& expr, std::string_view what) {
    if (!holds && flaw_.empty()) flaw_ = fmt::format("{}: `{}`", what, print_briefly(plan_, expr));
  }

  void bind(const Expr& binder) {
    require(bound_.insert(binder.variable).second, binder, "a variable is bound twice");
    scope_.push_back(binder.variable);
  }

  void visit(const Expr& expr) {
    require(nodes_.insert(&expr).second, expr, "a node has two parents");
    require(types_fit(expr), expr, "the types do not fit");
    if (expr.is(Op::kVariable)) {
      require(std::ranges::count(scope_, expr.variable) > 0, expr, "a variable is out of scope");
    }
    const size_t outer = scope_.size();
    if (expr.is(Op::kArm) && expr.variable != nullptr) bind(expr);
    for (const Expr* part : expr.args) {
      visit(*part);
      if (part == expr.args[0] && (expr.is(Op::kLet) || expr.is(Op::kIndex))) bind(expr);
      if (part->is(Op::kForeach) || part->is(Op::kBind)) bind(*part);
      if (!part->is(Op::kGroup)) continue;
      scope_.resize(outer);
      bind(*part);
      for (size_t i = 1; i < part->args.size(); ++i) bind(*part->args[i]);
    }
    scope_.resize(outer);
  }

  bool types_fit(const Expr& expr) const {
    const auto arg = [&](size_t i) { return expr.args[i]->type; };
    const auto all_fit = [&](size_t first, auto wanted) {
      for (size_t i = first; i < expr.args.size(); ++i) {
        if (!same_layout(arg(i), wanted(i))) return false;
      }
      return true;
    };
    const TypeRef boolean = scalar_type(TypeKind::kBool);
    switch (expr.op) {
      case Op::kVariable: return same_layout(expr.variable->type, expr.type);
      case Op::kConstant:
      case Op::kCall: return same_layout(plan_.declarations[expr.index].body->type, expr.type);
      case Op::kField: return same_layout(arg(0)->fields[expr.index].type, expr.type);
      case Op::kRecord: return all_fit(0, [&](size_t i) { return expr.type->fields[i].type; });
      case Op::kList: return all_fit(0, [&](size_t) { return expr.type->element; });
      case Op::kChain: return all_fit(0, [&](size_t) { return expr.type; });
      case Op::kIf: return all_fit(0, [&](size_t i) { return i == 0 ? boolean : expr.type; });
      case Op::kAnd:
      case Op::kOr:
      case Op::kWhere: return all_fit(0, [&](size_t) { return boolean; });
      case Op::kLet:
        return all_fit(0, [&](size_t i) { return i == 0 ? expr.variable->type : expr.type; });
      case Op::kBind:
      case Op::kGroup: return same_layout(arg(0), expr.variable->type);
      case Op::kForeach:
      case Op::kIndex: return same_layout(arg(0)->element, expr.variable->type);
      case Op::kComprehension:
        return same_layout(select_of(expr).args[0]->type, expr.type->element);
      default: return true;
    }
  }

  const Plan& plan_;
  std::vector<const Variable*> scope_;
  std::unordered_set<const Variable*> bound_;
  std::unordered_set<const Expr*> nodes_;
  std::string flaw_;
};

}  // namespace

std::string find_flaw(const Plan& plan) { return Verifier(plan).run(); }

}  // namespace trawl::plan
