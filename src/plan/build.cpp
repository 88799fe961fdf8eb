#include "plan/build.h"

#include <algorithm>

#include "base/error.h"
#include "builtins/signature.h"

namespace trawl::plan {

const builtins::Builtin& builtin_named(std::string_view name,
                                       std::initializer_list<std::string_view> parameters) {
  for (const builtins::Builtin* builtin : builtins::find_builtins(name)) {
    if (std::ranges::equal(builtins::signature_of(*builtin).parameters, parameters, {},
                           [](const builtins::Parameter& p) { return p.type.name; })) {
      return *builtin;
    }
  }
  broken_invariant("a builtin that plans are rewritten to use");
}

Expr* Builder::node(Op op, TypeRef type, std::vector<Expr*> args, uint32_t index) {
  return plan_.make(
      {.op = op, .type = type, .place = place_, .args = std::move(args), .index = index});
}

Expr* Builder::integer(int64_t value) {
  return plan_.literal(scalar_type(TypeKind::kInteger), make_integer(plan_.arena(), value), place_);
}

Expr* Builder::boolean(bool value) {
  return plan_.literal(scalar_type(TypeKind::kBool), value ? 1 : 0, place_);
}

Expr* Builder::field(Expr* record, size_t index) {
  return node(Op::kField, record->type->fields[index].type, {record}, static_cast<uint32_t>(index));
}

Expr* Builder::let(const Variable* variable, Expr* value, Expr* body) {
  Expr* expr = node(Op::kLet, body->type, {value, body});
  expr->variable = variable;
  return expr;
}

Expr* Builder::choose(Expr* condition, Expr* then, Expr* otherwise) {
  return node(Op::kIf, then->type, {condition, then, otherwise});
}

Expr* Builder::compare(std::string_view op, Expr* left, Expr* right) {
  return test(builtin_named(op, {"T", "T"}), {left, right});
}

Expr* Builder::negate(Expr* condition) { return test(builtin_named("!", {"Bool"}), {condition}); }

Expr* Builder::is_empty(Expr* collection) {
  return test(builtin_named("isEmpty", {"Coll"}), {collection});
}

Expr* Builder::binding(Op op, const Variable* variable, Expr* value) {
  Expr* expr = node(op, nullptr, {value});
  expr->variable = variable;
  return expr;
}

Expr* Builder::comprehension(std::vector<Expr*> qualifiers, Expr* value) {
  qualifiers.push_back(node(Op::kSelect, nullptr, {value}));
  return node(Op::kComprehension, plan_.types.list(value->type), std::move(qualifiers));
}

Expr* Builder::test(const builtins::Builtin& builtin, std::vector<Expr*> args) {
  Expr* expr = node(Op::kBuiltin, scalar_type(TypeKind::kBool), std::move(args));
  expr->builtin = &builtin;
  return expr;
}

const Variable* Copier::rename(const Variable* variable) {
  const Variable*& name = names_[variable];
  if (name == nullptr) name = plan_.variable(variable->name, variable->type);
  return name;
}

Expr* Copier::copy(const Expr& expr) {
  if (expr.is(Op::kVariable)) {
    if (const auto value = values_.find(expr.variable); value != values_.end()) {
      return Copier(plan_).copy(*value->second);
    }
    const auto name = names_.find(expr.variable);
    return plan_.use(name == names_.end() ? expr.variable : name->second, expr.place);
  }
  Expr* result = plan_.make(expr);
  if (expr.variable != nullptr) result->variable = rename(expr.variable);
  for (Expr*& arg : result->args) arg = copy(*arg);
  return result;
}

void substitute(Plan& plan, Expr& expr, const Variable* variable, const Expr& value) {
  if (expr.is(Op::kVariable) && expr.variable == variable) {
    become(expr, Copier(plan).copy(value));
    return;
  }
  for (Expr* arg : expr.args) substitute(plan, *arg, variable, value);
}

}  // namespace trawl::plan
