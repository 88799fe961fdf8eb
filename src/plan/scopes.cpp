#include "plan/scopes.h"

#include "plan/walk.h"

namespace trawl::plan {
namespace {

/// Calls `bind(variable, level)` and `read(leaf, loops)` in the order of evaluation.
template <class Bind, class Read>
void trace(const Expr& expr, int loops, Bind& bind, Read& read) {
  if (expr.is(Op::kVariable) || expr.is(Op::kConstant)) read(expr, loops);
  if (expr.is(Op::kArm) && expr.variable != nullptr) bind(expr.variable, loops);
  for_each_part(expr, loops, [&](const Expr& part, int around) {
    trace(part, around, bind, read);
    if (&part == expr.args[0] && expr.is(Op::kLet)) bind(expr.variable, loops);
    if (&part == expr.args[0] && expr.is(Op::kIndex)) bind(expr.variable, loops + 1);
    if (part.is(Op::kBind)) bind(part.variable, around);
    if (part.is(Op::kForeach)) bind(part.variable, around + 1);
    if (!part.is(Op::kGroup)) return;
    bind(part.variable, loops + 1);
    for (size_t i = 1; i < part.args.size(); ++i) bind(part.args[i]->variable, loops + 1);
  });
}

}  // namespace

Scopes::Scopes(const Plan& plan) : bindings_(plan.variable_count()) {
  for (const Body& body : bodies(plan)) {
    if (body.declaration != nullptr) {
      for (const Variable* parameter : body.declaration->parameters)
        record(parameter, {1, ++count_});
    }
    add(*body.expr, body.loops());
  }
}

const Variable* Scopes::anchor(const Expr& expr) const {
  const Variable* last = nullptr;
  for (const Variable* variable : free_variables(expr)) {
    if (last == nullptr || !before(variable, last)) last = variable;
  }
  return last;
}

void Scopes::add_after(const Variable* anchor, const Variable* variable) {
  record(variable, bindings_[anchor->id]);
}

void Scopes::add(const Expr& expr, int loops) {
  auto bind = [&](const Variable* variable, int level) { record(variable, {level, ++count_}); };
  auto read = [](const Expr&, int) {};
  trace(expr, loops, bind, read);
}

void Scopes::record(const Variable* variable, Binding binding) {
  if (variable->id >= bindings_.size()) bindings_.resize(variable->id + 1);
  bindings_[variable->id] = binding;
}

Uses::Uses(const Plan& plan)
    : variables_(plan.variable_count()), constants_(plan.declarations.size()) {
  for (const Body& body : bodies(plan)) {
    if (body.loops() > 0) {
      recount(plan, *body.declaration);
    } else {
      add(*body.expr, 0);
    }
  }
}

void Uses::recount(const Plan& plan, const Declaration& function) {
  variables_.resize(plan.variable_count());
  for (const Variable* parameter : function.parameters) variables_[parameter->id] = {.level = 1};
  add(*function.body, 1);
}

void Uses::add(const Expr& expr, int loops) {
  auto bind = [&](const Variable* variable, int level) {
    variables_[variable->id] = {.level = level};
  };
  auto read = [&](const Expr& leaf, int around) {
    Tally& tally = leaf.is(Op::kVariable) ? variables_[leaf.variable->id] : constants_[leaf.index];
    ++tally.count;
    tally.in_loop = tally.in_loop || around > tally.level;
  };
  trace(expr, loops, bind, read);
}

}  // namespace trawl::plan
