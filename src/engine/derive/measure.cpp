#include "engine/derive/measure.h"

#include <algorithm>

#include "engine/derive/expander.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;

/// A Float sum depends on how it is split, and of equal composites it matters which is picked.
bool can_roll_up(const Expr& call) {
  if (call.calls("sum")) return !call.type->is(TypeKind::kFloat);
  const bool picks = call.calls("min") || call.calls("max");
  return call.calls("length") || (picks && call.type->orders_as_words());
}

bool is_use(const Expr& expr, const plan::Variable* variable) {
  const Expr& plain = plan::without_idle_conversions(expr);
  return plain.is(Op::kVariable) && plain.variable == variable;
}

}  // namespace

std::optional<Measure> Measure::of(const Expr& expr, const Expr& group, plan::Plan& scratch) {
  if (!can_roll_up(expr) || expr.args.size() != 1) return std::nullopt;
  const Expr& members = *group.args[1];
  const Expr& list = plan::without_idle_conversions(*expr.args[0]);
  Measure measure;
  measure.builtin_ = expr.builtin;
  std::vector<Expr*>& parts = measure.parts_.args;
  measure.parts_.op = Op::kChain;

  Expander expander(scratch);
  if (is_use(list, members.variable)) {
    parts = {expander.expand(*members.args[0])};
  } else if (list.is(Op::kComprehension) && list.args[0]->is(Op::kForeach) &&
             is_use(*list.args[0]->args[0], members.variable) && !plan::is_distinct(list)) {
    expander.replace(list.args[0]->variable, members.args[0]);
    expander.replace(group.variable, group.args[0]);
    for (const Expr* part : std::span(list.args).subspan(1))
      parts.push_back(expander.expand(*part));
    parts.back() = parts.back()->args[0];
  } else {
    return std::nullopt;
  }
  // Where a finer group has no element its minimum is null, which would win over all the others.
  const bool may_be_empty = parts.size() > 1;
  const auto needs_whole_group = [&](const Expr* part) {
    return part->is(Op::kGroup) || plan::reads(*part, members.variable);
  };
  if ((may_be_empty && expr.calls("min")) || std::ranges::any_of(parts, needs_whole_group))
    return std::nullopt;
  if (expr.calls("length")) parts.pop_back();
  return measure;
}

bool Measure::same_as(const Measure& other, plan::Likeness& likeness) const {
  return builtin_ == other.builtin_ && likeness.same(parts_, other.parts_);
}

const builtins::Builtin& Measure::roll_up() const {
  // The first overload is for Integers.
  return builtin_->name() == "length" ? plan::builtin_named("sum", {"Coll"}) : *builtin_;
}

}  // namespace trawl::engine
