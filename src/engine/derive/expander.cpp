#include "engine/derive/expander.h"

#include "plan/build.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;

/// This also bounds how deep a copy is.
constexpr size_t kMostSteps = 3000;

}  // namespace

Expr* Expander::expand(const Expr& expr) {
  if (++steps_ > kMostSteps) throw Underivable{};
  if (Expr* replaced = intercept_ ? intercept_(expr) : nullptr) return replaced;
  switch (expr.op) {
    case Op::kVariable: {
      const auto value = values_.find(expr.variable);
      if (value != values_.end()) return expand(*value->second);
      const auto name = names_.find(expr.variable);
      return target_.use(name == names_.end() ? expr.variable : name->second, expr.place);
    }
    case Op::kConstant: return expand(*constants_[expr.index].body);
    case Op::kLet: replace(expr.variable, expr.args[0]); return expand(*expr.args[1]);
    case Op::kField: return field(expand(*expr.args[0]), expr.index, expr.place);
    case Op::kCall: throw Underivable{};
    default: return copy(expr);
  }
}

Expr* Expander::field(Expr* record, size_t index, Place place) {
  return record->is(Op::kRecord) ? record->args[index]
                                 : plan::Builder(target_, place).field(record, index);
}

Expr* Expander::copy(const Expr& expr) {
  Expr* result = target_.make(expr);
  if (expr.variable != nullptr) {
    result->variable = target_.variable(expr.variable->name, expr.variable->type);
    names_[expr.variable] = result->variable;
  }
  result->args.clear();
  for (const Expr* part : expr.args) {
    if (part->is(Op::kBind)) {
      replace(part->variable, part->args[0]);
    } else {
      result->args.push_back(expand(*part));
    }
  }
  return result;
}

}  // namespace trawl::engine
