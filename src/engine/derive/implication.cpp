#include "engine/derive/implication.h"

#include <algorithm>

#include "engine/derive/constraint.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;

constexpr size_t kMostSteps = 10'000;

/// Whether a condition has this value just when both its operands do.
bool needs_both(const Expr& condition, bool value) {
  return condition.is(value ? Op::kAnd : Op::kOr);
}
bool needs_either(const Expr& condition, bool value) { return needs_both(condition, !value); }

}  // namespace

bool Implication::follows(std::span<const Expr* const> premises, const Expr& conclusion) {
  return follows(premises, claim(conclusion, true));
}

Implication::Claim Implication::claim(const Expr& condition, bool value) {
  return condition.calls("!") ? claim(*condition.args[0], !value) : Claim{&condition, value};
}

bool Implication::follows(std::span<const Expr* const> premises, Claim conclusion) {
  const auto implies = [&](const Expr* premise) {
    return follows(claim(*premise, true), conclusion);
  };
  if (std::ranges::any_of(premises, implies)) return true;
  // Its parts may follow from different premises.
  const auto part_follows = [&](const Expr* part) {
    return follows(premises, claim(*part, conclusion.value));
  };
  const Expr& whole = *conclusion.condition;
  if (needs_both(whole, conclusion.value)) return std::ranges::all_of(whole.args, part_follows);
  return needs_either(whole, conclusion.value) && std::ranges::any_of(whole.args, part_follows);
}

bool Implication::follows(Claim premise, Claim conclusion) {
  if (++steps_ > kMostSteps) return false;
  const Expr& given = *premise.condition;
  const Expr& wanted = *conclusion.condition;
  if (premise.value == conclusion.value && same_(given, wanted)) return true;

  const auto from_part = [&](const Expr* part) {
    return follows(claim(*part, premise.value), conclusion);
  };
  const auto to_part = [&](const Expr* part) {
    return follows(premise, claim(*part, conclusion.value));
  };
  if (needs_either(given, premise.value)) return std::ranges::all_of(given.args, from_part);
  if (needs_both(wanted, conclusion.value)) return std::ranges::all_of(wanted.args, to_part);
  if (needs_both(given, premise.value) && std::ranges::any_of(given.args, from_part)) return true;
  if (needs_either(wanted, conclusion.value)) return std::ranges::any_of(wanted.args, to_part);

  const auto narrow = Constraint::of(given, premise.value, premises_);
  const auto wide = Constraint::of(wanted, conclusion.value, conclusions_);
  return narrow && wide && same_(narrow->subject(), wide->subject()) && narrow->implies(*wide);
}

}  // namespace trawl::engine
