#include "plan/likeness.h"

#include <algorithm>

#include "value/compare.h"

namespace trawl::plan {

bool Likeness::same(const Expr& a, const Expr& b) {
  const size_t outer = bound_.size();
  const bool alike = join(a, b);
  bound_.resize(outer);
  return alike;
}

bool Likeness::join(const Expr& a, const Expr& b) {
  const size_t outer = bound_.size();
  const auto joins = [&](const Expr* x, const Expr* y) { return join(*x, *y); };
  if (same_node(a, b) && std::ranges::equal(a.args, b.args, joins)) return true;
  bound_.resize(outer);
  return false;
}

bool Likeness::same_node(const Expr& a, const Expr& b) {
  if (a.op != b.op || a.builtin != b.builtin || a.args.size() != b.args.size() ||
      (a.type != nullptr && !identical(a.type, b.type))) {
    return false;
  }
  if (a.is(Op::kVariable)) {
    return a.variable == b.variable ||
           std::ranges::count(bound_, std::pair(a.variable, b.variable)) > 0;
  }
  if (a.variable != nullptr) bound_.emplace_back(a.variable, b.variable);
  return a.is(Op::kLiteral) ? same_literal(a, b) : a.index == b.index;
}

bool Likeness::same_literal(const Expr& a, const Expr& b) {
  const Slot& one = left_.slots[a.index];
  const Slot& other = right_.slots[b.index];
  if (&one == &other) return true;
  // Equal Bags can be told apart by their order.
  if (one.opaque || other.opaque || mentions(a.type, TypeKind::kBag) ||
      !equal_values(no_snapshot(), a.type, one.value, other.value)) {
    return false;
  }
  equal_slots_.emplace_back(a.index, b.index);
  return true;
}

}  // namespace trawl::plan
