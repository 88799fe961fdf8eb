#include "optimizer/producers.h"

#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::optimizer {

Expr& plain_collection(Expr& collection) {
  const bool idle = collection.is(Op::kConvert) || collection.calls("bag");
  return idle && identical(collection.args[0]->type->element, collection.type->element)
             ? plain_collection(*collection.args[0])
             : collection;
}

Definitions::Definitions(const Plan& plan)
    : plan_(plan), uses_(plan), values_(plan.variable_count()) {
  for (const plan::Body& body : plan::bodies(plan)) {
    plan::for_each_node(*body.expr, [&](const Expr& expr) {
      if (expr.is(Op::kBind) || expr.is(Op::kLet)) values_[expr.variable->id] = expr.args[0];
    });
  }
}

Expr* Definitions::value_of(const Expr& name) const {
  if (name.is(Op::kConstant)) return plan_.declarations[name.index].body;
  const bool known = name.is(Op::kVariable) && name.variable->id < values_.size();
  return known ? values_[name.variable->id] : nullptr;
}

Expr* Definitions::sole_use_of(const Expr& name) const {
  Expr* value = value_of(name);
  if (value == nullptr) return nullptr;
  const bool once =
      name.is(Op::kConstant) ? uses_.constant_once(name.index) : uses_.once(name.variable);
  return once ? value : nullptr;
}

bool Definitions::produces(Expr& collection) const {
  const Expr& expr = plain_collection(collection);
  if (Expr* value = sole_use_of(expr)) return produces(*value);
  if (expr.is(Op::kLet)) return produces(*expr.args[1]);
  if (expr.calls("+") || expr.calls("distinct") || expr.calls("limit") || expr.is(Op::kLimit)) {
    return produces(*expr.args[0]) || (expr.calls("+") && produces(*expr.args[1]));
  }
  return expr.is(Op::kComprehension) || expr.is(Op::kChain) || plan::is_number_range(expr);
}

bool is_search(const Expr& call) {
  return call.calls("any") || call.calls("all") ||
         (call.calls("in") && call.args[1]->type->is_collection());
}

Expr& rewrite_search(Plan& plan, Expr& call, bool elements_may_be_null) {
  plan::Builder build(plan, call.place);
  Expr* collection = call.args.back();
  const bool member = call.calls("in");
  const bool all = call.calls("all");
  const Variable* element =
      plan.variable("element", member ? call.args[0]->type : scalar_type(TypeKind::kBool));
  const Variable* wanted = member ? plan.variable("wanted", element->type) : nullptr;

  Expr* test = build.use(element);
  if (member || elements_may_be_null) {
    test = build.compare("==", test, member ? build.use(wanted) : build.boolean(true));
  }
  Expr* none = build.is_empty(build.comprehension({build.binding(Op::kForeach, element, collection),
                                                   build.where(all ? build.negate(test) : test)},
                                                  build.boolean(true)));
  Expr* result = all ? none : build.negate(none);
  plan::become(call, member ? build.let(wanted, call.args[0], result) : result);
  return all ? call : *none;
}

}  // namespace trawl::optimizer
