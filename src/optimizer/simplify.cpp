#include "optimizer/simplify.h"

#include "plan/build.h"
#include "plan/scopes.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

/// Keeps floated `let`s from making the tree much deeper.
constexpr size_t kMostFloated = 16;

struct Binding {
  const Variable* variable;
  Expr* value;
};

bool is_leaf(const Expr& expr) { return expr.args.empty(); }

/// Takes the `let`s off the outside of `expr`.
void peel_lets(Expr& expr, std::vector<Binding>& bindings, size_t most = SIZE_MAX) {
  while (expr.is(Op::kLet) && bindings.size() < most) {
    bindings.push_back({expr.variable, expr.args[0]});
    plan::become(expr, expr.args[1]);
  }
}

class Simplifier {
 public:
  explicit Simplifier(Plan& plan) : plan_(plan), uses_(plan), values_(plan.variable_count()) {}

  void visit(Expr& expr) {
    if (expr.is(Op::kComprehension)) {
      visit_comprehension(expr);
    } else if (expr.is(Op::kLet)) {
      std::vector<Binding> bindings;
      define({expr.variable, expr.args[0]}, true, bindings);
      plan::become(expr, expr.args[1]);
      visit(expr);
      wrap(expr, bindings);
    } else if (expr.is(Op::kVariable)) {
      if (const Expr* value = values_[expr.variable->id]) {
        const Place place = expr.place;
        plan::become(expr, plan::Copier(plan_).copy(*value));
        if (is_leaf(expr)) expr.place = place;
      }
    } else {
      for (Expr* arg : expr.args) visit(*arg);
      tidy(expr);
    }
  }

 private:
  void visit_comprehension(Expr& expr) {
    std::vector<Expr*> parts;
    std::vector<Binding> bindings;
    for (Expr* part : expr.args) {
      bindings.clear();
      if (part->is(Op::kBind)) {
        define({part->variable, part->args[0]}, false, bindings);
      } else {
        for (Expr* arg : part->args) visit(*arg);
        peel_lets(*part->args[0], bindings);
      }
      for (const auto [variable, value] : bindings) {
        parts.push_back(plan::Builder(plan_, part->place).binding(Op::kBind, variable, value));
      }
      if (!part->is(Op::kBind)) parts.push_back(part);
    }
    expr.args = std::move(parts);
  }

  /// Adds the bindings that stand for one. A name that the user gave to a path is kept.
  void define(Binding binding, bool unnamed, std::vector<Binding>& bindings) {
    Expr& value = *binding.value;
    visit(value);
    peel_lets(value, bindings);
    const bool used = uses_.count(binding.variable) > 0;
    if (used && value.is(Op::kRecord)) {
      name_fields(value, bindings);
    } else if (used ? !is_leaf(value) && !(unnamed && plan::is_path(value)) : !unnamed) {
      bindings.push_back(binding);
      return;
    }
    values_[binding.variable->id] = &value;
  }

  void name_fields(Expr& record, std::vector<Binding>& bindings) {
    for (size_t i = 0; i < record.args.size(); ++i) {
      Expr*& field = record.args[i];
      if (is_leaf(*field) || plan::is_path(*field)) continue;
      const Variable* variable = plan_.variable(record.type->fields[i].name, field->type);
      bindings.push_back({variable, field});
      field = plan_.use(variable, field->place);
    }
  }

  void wrap(Expr& expr, const std::vector<Binding>& bindings) {
    for (size_t i = bindings.size(); i-- > 0;) {
      plan::Builder build(plan_, expr.place);
      plan::become(expr,
                   build.let(bindings[i].variable, bindings[i].value, plan::detach(plan_, expr)));
    }
  }

  /// Its operands are tidy already.
  void tidy(Expr& expr) {
    // Only of what is never null, since `!` raises on that.
    if (expr.calls("!") && expr.args[0]->calls("!") &&
        (expr.args[0]->args[0]->calls("==") || expr.args[0]->args[0]->calls("isEmpty"))) {
      plan::become(expr, expr.args[0]->args[0]);
      return;
    }
    if (expr.is(Op::kField) && expr.args[0]->is(Op::kRecord)) {
      plan::become(expr, expr.args[0]->args[expr.index]);
      return;
    }
    if (!expr.is(Op::kBuiltin) && !expr.is(Op::kLimit) && !expr.is(Op::kConvert)) return;
    std::vector<Binding> bindings;
    for (Expr* arg : expr.args) {
      const Expr* body = arg;
      while (body->is(Op::kLet)) body = body->args[1];
      if (arg->type->is_collection() || body->calls("length"))
        peel_lets(*arg, bindings, kMostFloated);
    }
    if (expr.is(Op::kConvert)) push_conversion(expr);
    wrap(expr, bindings);
  }

  void push_conversion(Expr& conversion) {
    const TypeRef to = conversion.type;
    Expr& value = *conversion.args[0];
    if (value.is(Op::kRecord)) {
      std::vector<Expr*> fields;
      fields.reserve(to->fields.size());
      for (const Field& field : to->fields) {
        fields.push_back(converted(value.args[*value.type->find(field.name)], field.type));
      }
      value.args = std::move(fields);
    } else if (value.calls("+") && to->is_collection()) {
      for (Expr*& operand : value.args) operand = converted(operand, to);
    } else if (value.is(Op::kComprehension) &&
               (!plan::is_distinct(value) || identical(value.type->element, to->element))) {
      Expr*& element = plan::select_of(value).args[0];
      element = converted(element, to->element);
    } else if (!identical(value.type, to)) {
      return;
    }
    value.type = to;
    plan::become(conversion, &value);
  }

  Expr* converted(Expr* value, TypeRef to) {
    if (identical(value->type, to)) return value;
    Expr* conversion = plan::Builder(plan_, value->place).node(Op::kConvert, to, {value});
    tidy(*conversion);
    return conversion;
  }

  Plan& plan_;
  const plan::Uses uses_;
  std::vector<const Expr*> values_;  ///< What takes the place of each variable, if anything.
};

}  // namespace

void simplify(PassContext& context) {
  Simplifier simplifier(context.plan);
  for (const plan::Body& body : plan::bodies(context.plan)) simplifier.visit(*body.expr);
}

}  // namespace trawl::optimizer
