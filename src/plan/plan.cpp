#include "plan/plan.h"

namespace trawl::plan {

Expr* Plan::literal(TypeRef type, Word value, Place place) {
  slots.push_back({.type = type, .value = value});
  const auto slot = static_cast<uint32_t>(slots.size() - 1);
  return make({.op = Op::kLiteral, .type = type, .place = place, .index = slot});
}

Word Plan::rely_on(const Expr& literal) const {
  slots[literal.index].pinned = true;
  return slots[literal.index].value;
}

Expr* Plan::use(const Variable* variable, Place place) {
  return make({.op = Op::kVariable, .type = variable->type, .place = place, .variable = variable});
}

const Variable* Plan::variable(std::string name, TypeRef type) {
  const auto id = static_cast<uint32_t>(variables_.size());
  return &variables_.emplace_back(Variable{std::move(name), type, id});
}

}  // namespace trawl::plan
