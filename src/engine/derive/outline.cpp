#include "engine/derive/outline.h"

#include "base/hash.h"
#include "engine/derive/expander.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;

void add_conjuncts(Expr* condition, Outline& outline) {
  if (condition->is(Op::kAnd)) {
    for (Expr* side : condition->args) add_conjuncts(side, outline);
    return;
  }
  Outline::Stretch& stretch = outline.stretches.back();
  stretch.conditions.push_back(condition);
  stretch.qualifiers.push_back(plan::Builder(outline.nodes, condition->place).where(condition));
}

void add_qualifier(const Expr& qualifier, Outline& outline) {
  Outline::Stretch& stretch = outline.stretches.back();
  if (qualifier.is(Op::kWhere)) {
    add_conjuncts(qualifier.args[0], outline);
  } else if (qualifier.is(Op::kForeach)) {
    stretch.loops.push_back(&qualifier);
    stretch.qualifiers.push_back(&qualifier);
  } else {
    stretch.group = &qualifier;
    outline.stretches.emplace_back();
  }
}

void add_signatures(Outline& outline) {
  uint64_t hash = 0;
  for (const Expr* loop : outline.stretches[0].loops) {
    plan::for_each_node(*loop, [&](const Expr& node) {
      const uint64_t index = node.is(Op::kLiteral) ? 0 : node.index;
      hash = hash_combine(hash + static_cast<uint64_t>(node.op), index);
    });
    outline.signatures.push_back(hash);
  }
}

void fill(Outline& outline, const plan::Plan& plan) {
  Expander expander(outline.nodes, plan.declarations);
  const Expr* query = &plan::without_idle_conversions(*expander.expand(*plan.main));
  if (query->is(Op::kLimit)) {
    outline.limit = query->args[1];
    query = query->args[0];
  }
  if (!query->is(Op::kComprehension)) throw Underivable{};
  const Expr& select = plan::select_of(*query);
  outline.stretches.emplace_back();
  for (const Expr* part : query->args) {
    if (part != &select) add_qualifier(*part, outline);
  }
  for (size_t i = 0; i < query->type->element->fields.size(); ++i) {
    outline.columns.push_back(expander.field(select.args[0], i, select.place));
  }
  outline.sort_keys.assign(select.args.begin() + 1, select.args.end());
  outline.distinct = plan::is_distinct(*query);
  outline.type = query->type;
  outline.place = select.place;
  add_signatures(outline);
  if (outline.columns.empty() || outline.signatures.empty()) throw Underivable{};
}

}  // namespace

std::shared_ptr<const Outline> outline_of(const plan::Plan& plan) {
  auto outline = std::make_shared<Outline>();
  try {
    fill(*outline, plan);
  } catch (const Underivable&) {
    return nullptr;
  }
  return outline;
}

}  // namespace trawl::engine
