#include "plan/plan.h"

namespace trawl::plan {

bool has_trait(Word value, Trait trait) {
  switch (trait) {
    case Trait::kZero: return value == 0;
    case Trait::kOne: return value == 1;
    case Trait::kNegative: return value < 0;  // So are null, and the Integers that are boxed.
    case Trait::kSmall: return value >= -kFew && value <= kFew;
    default: return value == kNull || std::ssize(boxed_items(value)) <= kFew;
  }
}

Plan::Plan(std::shared_ptr<const Plan> origin)
    : main(origin->main),
      declarations(origin->declarations),
      slots(origin->slots),
      parameters(origin->parameters),
      primary_key(origin->primary_key),
      origin_(std::move(origin)),
      shared_variables_(origin_->variable_count()) {}

Expr* Plan::literal(TypeRef type, Word value, Place place) {
  slots.push_back({.type = type, .value = value});
  const auto slot = static_cast<uint32_t>(slots.size() - 1);
  return make({.op = Op::kLiteral, .type = type, .place = place, .index = slot});
}

Word Plan::rely_on(const Expr& literal) const {
  slots[literal.index].pinned = true;
  return slots[literal.index].value;
}

bool Plan::rely_on(const Expr& literal, Trait trait) const {
  slots[literal.index].traits.set(static_cast<size_t>(trait));
  return has_trait(slots[literal.index].value, trait);
}

Expr* Plan::use(const Variable* variable, Place place) {
  return make({.op = Op::kVariable, .type = variable->type, .place = place, .variable = variable});
}

const Variable* Plan::variable(std::string name, TypeRef type) {
  const auto id = static_cast<uint32_t>(variable_count());
  return &variables_.emplace_back(Variable{std::move(name), type, id});
}

size_t Plan::bytes() const {
  // With a node's operands and its share of the types.
  constexpr size_t kNodeBytes = 2 * sizeof(Expr);
  return sizeof(Plan) + memory_.bytes() + nodes_.size() * kNodeBytes +
         variables_.size() * sizeof(Variable) + slots.size() * sizeof(Slot) +
         (origin_ != nullptr ? origin_->bytes() : 0);
}

}  // namespace trawl::plan
