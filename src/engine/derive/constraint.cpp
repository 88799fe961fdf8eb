#include "engine/derive/constraint.h"

#include <algorithm>

#include "value/address.h"
#include "value/compare.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;

/// Lists are compared each element with each.
constexpr size_t kLongestList = 256;

bool holds(const IpSubnet& outer, const IpSubnet& inner) {
  return outer.first() <= inner.first() && inner.last() <= outer.last();
}

}  // namespace

std::optional<Constraint> Constraint::of(const Expr& condition, bool truth,
                                         const plan::Plan& plan) {
  if (!condition.is(Op::kBuiltin) || !condition.args[0]->type->orders_as_words())
    return std::nullopt;
  const auto made = condition.calls("isPresent")
                        ? Constraint(condition.args[0], Kind::kNotAmong, {&kNull, 1})
                    : condition.calls("in") ? membership(condition, plan)
                                            : comparison(condition, plan);
  return made && !truth ? made->negated() : made;
}

std::optional<Constraint> Constraint::comparison(const Expr& call, const plan::Plan& plan) {
  const std::string_view op = call.builtin->name();
  if (op.find_first_of("<>=") == std::string_view::npos) return std::nullopt;
  const size_t side = call.args[1]->is(Op::kLiteral) ? 0 : 1;
  const Expr& bound = *call.args[1 - side];
  if (!bound.is(Op::kLiteral)) return std::nullopt;
  const Kind kind = op == "=="                           ? Kind::kAmong
                    : op == "!="                         ? Kind::kNotAmong
                    : op.starts_with('>') == (side == 0) ? Kind::kAbove
                                                         : Kind::kBelow;
  return Constraint(call.args[side], kind, {&plan.slots[bound.index].value, 1}, op.size() == 1);
}

std::optional<Constraint> Constraint::membership(const Expr& call, const plan::Plan& plan) {
  const Expr& container = *call.args[1];
  if (!container.is(Op::kLiteral)) return std::nullopt;
  const Word& value = plan.slots[container.index].value;
  if (value == kNull) return std::nullopt;
  if (container.type->is(TypeKind::kIpSubnet))
    return Constraint(call.args[0], Kind::kInSubnet, {&value, 1});
  if (!container.type->is_collection() || boxed_items(value).size() > kLongestList)
    return std::nullopt;
  return Constraint(call.args[0], Kind::kAmong, boxed_items(value));
}

std::optional<Constraint> Constraint::negated() const {
  switch (kind_) {
    case Kind::kAmong: return Constraint(subject_, Kind::kNotAmong, values_);
    case Kind::kNotAmong: return Constraint(subject_, Kind::kAmong, values_);
    case Kind::kAbove: return Constraint(subject_, Kind::kBelow, values_, !strict_);
    case Kind::kBelow: return Constraint(subject_, Kind::kAbove, values_, !strict_);
    default: return std::nullopt;
  }
}

bool Constraint::implies(const Constraint& other) const {
  if (kind_ == Kind::kAmong) {
    return std::ranges::all_of(values_, [&](Word value) { return other.admits(value); });
  }
  if (other.kind_ == Kind::kNotAmong) {
    return std::ranges::none_of(other.values_, [&](Word value) { return admits(value); });
  }
  if (kind_ != other.kind_) return false;
  if (kind_ == Kind::kInSubnet) return holds(subnet_of(other.values_[0]), subnet_of(values_[0]));
  return other.admits(values_[0]) || (strict_ && compare(values_[0], other.values_[0]) == 0);
}

bool Constraint::admits(Word value) const {
  const auto is_value = [&](Word listed) { return compare(value, listed) == 0; };
  switch (kind_) {
    case Kind::kAmong: return std::ranges::any_of(values_, is_value);
    case Kind::kNotAmong: return std::ranges::none_of(values_, is_value);
    case Kind::kAbove:
      return strict_ ? compare(value, values_[0]) > 0 : compare(value, values_[0]) >= 0;
    case Kind::kBelow:
      return strict_ ? compare(value, values_[0]) < 0 : compare(value, values_[0]) <= 0;
    case Kind::kInSubnet: break;
  }
  if (value == kNull) return false;
  const IpAddress address = address_of(value);
  const bool is_subnet = subject_->type->is(TypeKind::kIpSubnet);
  return holds(subnet_of(values_[0]),
               is_subnet ? subnet_of(value) : IpSubnet{address, address.width()});
}

std::strong_ordering Constraint::compare(Word a, Word b) const {
  return compare_values(no_snapshot(), subject_->type, a, b);
}

}  // namespace trawl::engine
