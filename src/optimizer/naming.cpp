#include "optimizer/naming.h"

#include "plan/build.h"

namespace trawl::optimizer {

bool worth_naming(const Expr& expr) {
  constexpr int kLeastCost = 8;
  return expr.type != nullptr && !expr.is(Op::kIndex) && !expr.is(Op::kRecord) &&
         plan::cost_up_to(expr, kLeastCost) >= kLeastCost;
}

Naming::Naming(Plan& plan) : plan_(plan), scopes_(plan) {
  plan::any_node(plan, [&](const Expr& expr) {
    if (expr.is(Op::kIndex)) elements_of_indexes_.insert(expr.variable);
    return false;
  });
}

Expr* Naming::name(Expr& expr, const Variable* anchor, const std::string& name) {
  Expr* value = plan::detach(plan_, expr);
  plan::Builder build(plan_, expr.place);
  if (anchor == nullptr) {
    const auto index = static_cast<uint32_t>(plan_.declarations.size());
    const bool taken = std::ranges::count(plan_.declarations, name, &plan::Declaration::name) > 0;
    plan_.declarations.push_back({taken ? fmt::format("{}_{}", name, index) : name, {}, value});
    plan::become(expr, build.node(Op::kConstant, value->type, {}, index));
    return value;
  }
  if (const auto earlier = anchors_.find(anchor); earlier != anchors_.end())
    anchor = earlier->second;
  const Variable* variable = plan_.variable(name, value->type);
  scopes_.add_after(anchor, variable);
  anchors_[variable] = anchor;
  waiting_[anchor].push_back(build.binding(Op::kBind, variable, value));
  plan::become(expr, build.use(variable));
  return value;
}

void Naming::leave(Expr& expr) {
  if (waiting_.empty()) return;
  if (expr.is(Op::kLet) || expr.is(Op::kArm)) wrap(*expr.args.back(), expr.variable);
  if (!expr.is(Op::kComprehension)) return;
  std::vector<Expr*> parts;
  const auto add_after = [&](const Expr* binder) {
    std::ranges::copy(take(binder->variable), std::back_inserter(parts));
  };
  for (Expr* part : expr.args) {
    parts.push_back(part);
    add_after(part);
    if (part->is(Op::kGroup)) std::ranges::for_each(std::span(part->args).subspan(1), add_after);
  }
  expr.args = std::move(parts);
}

void Naming::leave_body(Expr& body, const std::vector<const Variable*>& parameters) {
  for (size_t i = parameters.size(); i-- > 0;) wrap(body, parameters[i]);
}

std::vector<Expr*> Naming::take(const Variable* anchor) {
  auto bindings = waiting_.extract(anchor);
  return bindings.empty() ? std::vector<Expr*>() : std::move(bindings.mapped());
}

void Naming::wrap(Expr& body, const Variable* anchor) {
  const std::vector<Expr*> bindings = take(anchor);
  for (size_t i = bindings.size(); i-- > 0;) {
    plan::become(body,
                 plan::Builder(plan_, body.place)
                     .let(bindings[i]->variable, bindings[i]->args[0], plan::detach(plan_, body)));
  }
}

}  // namespace trawl::optimizer
