#include "check/plan_builder.h"

#include "base/error.h"
#include "check/type_rules.h"

namespace trawl::check {

std::vector<TypeRef> types_of(std::span<Expr* const> values) {
  std::vector<TypeRef> types;
  types.reserve(values.size());
  for (const Expr* value : values) types.push_back(value->type);
  return types;
}

Expr* PlanBuilder::error(Place place) { return plan_.literal(error_type(), kNull, place); }

Expr* PlanBuilder::string(std::string_view text, Place place) {
  const Word word = make_bytes(plan_.arena(), text, is_plain_text(text));
  return plan_.literal(scalar_type(TypeKind::kString), word, place);
}

Expr* PlanBuilder::field(Expr* record, size_t index, Place place) {
  return plan_.make({Op::kField,
                     record->type->fields[index].type,
                     place,
                     {record},
                     static_cast<uint32_t>(index)});
}

Expr* PlanBuilder::choice(Expr* condition, Expr* chosen, Expr* other, Place place) {
  return plan_.make({Op::kIf, chosen->type, place, {condition, chosen, other}});
}

Expr* PlanBuilder::convert(Expr* value, TypeRef type) {
  const TypeRef from = value->type;
  if (identical(from, type) || is_error(from)) return value;
  if (is_error(type)) return error(value->place);
  if (value->op == Op::kLiteral && plan_.slots[value->index].value == kNull) {
    plan_.slots[value->index].type = type;
  } else if (value->op == Op::kList) {
    for (Expr*& element : value->args) element = convert(element, type->element);
  } else if (value->op == Op::kRecord && from->fields.size() == type->fields.size()) {
    const std::vector<Expr*> written = value->args;
    for (size_t i = 0; i < written.size(); ++i) {
      const Field& wanted = type->fields[i];
      value->args[i] = convert(written[*from->find(wanted.name)], wanted.type);
    }
  } else {
    return plan_.make({Op::kConvert, type, value->place, {value}});
  }
  value->type = type;
  return value;
}

Expr* PlanBuilder::to_float(Expr* integer, bool keep_null) {
  if (integer->op == Op::kLiteral) {
    plan::Slot& slot = plan_.slots[integer->index];
    integer->type = scalar_type(TypeKind::kFloat);
    const auto nearest = [&] { return make_float(static_cast<double>(integer_of(slot.value))); };
    slot.type = integer->type;
    if (slot.value != kNull) slot.value = nearest();
    return integer;
  }
  const auto converted = [&](Expr* value) { return call("float", {value}, value->place); };
  return keep_null ? if_present(integer, converted) : converted(integer);
}

Expr* PlanBuilder::call(const Overload& overload, std::vector<Expr*> arguments, Place place) {
  for (size_t i = 0; i < arguments.size(); ++i) {
    arguments[i] = convert(arguments[i], overload.parameters[i]);
  }
  return plan_.make({.op = Op::kBuiltin,
                     .type = overload.result,
                     .place = place,
                     .args = std::move(arguments),
                     .builtin = overload.builtin});
}

Expr* PlanBuilder::call(std::string_view name, std::vector<Expr*> arguments, Place place) {
  const auto overload = choose_overload(builtins::find_builtins(name), types_of(arguments), nullptr,
                                        catalog_, plan_.types);
  expect(overload.has_value(), "a builtin that the checker relies on");
  return call(*overload, std::move(arguments), place);
}

Expr* PlanBuilder::share(Expr* value, std::string_view name,
                         const std::function<Expr*(const Use&)>& body) {
  const bool named = value->op == Op::kVariable;
  const plan::Variable* variable =
      named ? value->variable : plan_.variable(std::string(name), value->type);
  Expr* result = body([&] { return plan_.use(variable, value->place); });
  if (named) return result;
  return plan_.make({.op = Op::kLet,
                     .type = result->type,
                     .place = result->place,
                     .args = {value, result},
                     .variable = variable});
}

Expr* PlanBuilder::if_present(Expr* value, const std::function<Expr*(Expr*)>& body, Expr* absent) {
  return share(value, "value", [&](const Use& use) {
    Expr* present = body(use());
    const Place place = present->place;
    return choice(call("isPresent", {use()}, value->place), present,
                  absent != nullptr ? absent : plan_.literal(present->type, kNull, place), place);
  });
}

}  // namespace trawl::check
