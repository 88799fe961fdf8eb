#include "engine/derive/match.h"

#include <algorithm>

#include "engine/derive/implication.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;
using Stretch = Outline::Stretch;

/// Takes `match` through the loops and conditions of a stretch. Returns whether the bindings of
/// `narrow` are among those of `wide`.
bool enter(const Outlined& narrow, const Outlined& wide, Match& match) {
  const Stretch& mine = narrow.outline.stretches[match.stretch];
  const Stretch& theirs = wide.outline.stretches[match.stretch];
  plan::Likeness& likeness = match.likeness;
  if (mine.loops.size() < theirs.loops.size()) return false;
  for (size_t i = 0; i < theirs.loops.size(); ++i) {
    if (!likeness.join(*mine.loops[i], *theirs.loops[i])) return false;
  }
  Implication widening(narrow.plan, wide.plan,
                       [&](const Expr& a, const Expr& b) { return likeness.same(a, b); });
  for (const Expr* condition : theirs.conditions) {
    if (!widening.follows(mine.conditions, *condition)) return false;
  }
  Implication narrowing(wide.plan, narrow.plan,
                        [&](const Expr& a, const Expr& b) { return likeness.same(b, a); });
  size_t loops = 0;
  for (const Expr* qualifier : mine.qualifiers) {
    const bool done = qualifier->is(Op::kForeach)
                          ? loops++ < theirs.loops.size()
                          : narrowing.follows(theirs.conditions, *qualifier->args[0]);
    if (!done) match.rest.push_back(qualifier);
  }
  return true;
}

/// Equal Bags may differ in order, so one cannot stand in for another.
bool equal_is_same(TypeRef type) { return !mentions(type, TypeKind::kBag); }

/// What a query sorts by, and what follows from that.
class Ordering {
 public:
  explicit Ordering(const Outlined& query)
      : outline_(query.outline), likeness_(query.plan, query.plan) {}

  /// Whether its result is the same in whatever order the bindings of its last stretch come.
  bool is_total() {
    const auto is_key = [&](const Expr* value) { return sorts_by(*value); };
    return (equal_is_same(outline_.type->element) &&
            std::ranges::all_of(outline_.columns, is_key)) ||
           sorts_by_group_key();
  }

  /// Whether rows that `distinct` takes for one have the same sort keys, so that it does not matter
  /// which comes first.
  bool keeps_repeats_together() {
    return !outline_.distinct || std::ranges::all_of(outline_.sort_keys, [&](const Expr* key) {
      return std::ranges::any_of(outline_.columns, [&](const Expr* column) {
        return likeness_.same(*key->args[0], *column);
      });
    });
  }

 private:
  bool sorts_by(const Expr& value) {
    return std::ranges::any_of(
        outline_.sort_keys, [&](const Expr* key) { return likeness_.same(*key->args[0], value); });
  }

  bool sorts_by_group_key() {
    if (outline_.stretches.size() < 2 || !outline_.stretches.back().loops.empty()) return false;
    const plan::Variable* key = outline_.stretches.end()[-2].group->variable;
    Expr whole{.op = Op::kVariable, .type = key->type, .variable = key};
    if (sorts_by(whole)) return true;
    if (!key->type->is(TypeKind::kRecord)) return false;
    for (uint32_t i = 0; i < key->type->fields.size(); ++i) {
      if (!sorts_by({Op::kField, key->type->fields[i].type, {}, {&whole}, i})) return false;
    }
    return true;
  }

  const Outline& outline_;
  plan::Likeness likeness_;
};

/// Whether `narrow` comes out as it should from rows that `wide` has sorted. Sorts are stable, so
/// it does if it has no ties, or if its ties are among those of `wide`.
bool undoes_sort(const Outlined& narrow, const Outline& wide, plan::Likeness* likeness) {
  if (wide.sort_keys.empty()) return true;
  const auto is_shared = [&](const Expr* theirs) {
    return std::ranges::any_of(narrow.outline.sort_keys, [&](const Expr* mine) {
      return likeness->same(*mine->args[0], *theirs->args[0]);
    });
  };
  Ordering ordering(narrow);
  // What is grouped once more would have its members in another order.
  return narrow.outline.stretches.size() == wide.stretches.size() &&
         ordering.keeps_repeats_together() &&
         (ordering.is_total() ||
          (likeness != nullptr && std::ranges::all_of(wide.sort_keys, is_shared)));
}

}  // namespace

std::optional<Match> match_bindings(const Outlined& narrow, const Outlined& wide) {
  const std::vector<Stretch>& mine = narrow.outline.stretches;
  const std::vector<Stretch>& theirs = wide.outline.stretches;
  if (mine.size() < theirs.size()) return std::nullopt;
  if (wide.outline.distinct && (!narrow.outline.distinct || mine.size() != theirs.size() ||
                                !equal_is_same(wide.outline.type->element))) {
    return std::nullopt;
  }
  Match match{{narrow.plan, wide.plan}};
  for (;; ++match.stretch) {
    if (!enter(narrow, wide, match)) return std::nullopt;
    const Expr* group = theirs[match.stretch].group;
    if (group == nullptr) break;
    if (!match.rest.empty() || !match.likeness.join(*mine[match.stretch].group, *group))
      return std::nullopt;
  }
  if (!undoes_sort(narrow, wide.outline, &match.likeness)) return std::nullopt;
  return match;
}

std::optional<Match> match_groups(const Outlined& narrow, const Outlined& wide) {
  const std::vector<Stretch>& mine = narrow.outline.stretches;
  const std::vector<Stretch>& theirs = wide.outline.stretches;
  if (mine.size() < 2 || theirs.size() != 2 || !theirs[1].qualifiers.empty() ||
      wide.outline.distinct || mine[0].loops.size() != theirs[0].loops.size() ||
      !equal_is_same(theirs[0].group->variable->type) ||
      !equal_is_same(mine[0].group->variable->type)) {
    return std::nullopt;
  }
  Match match{{narrow.plan, wide.plan}};
  if (!enter(narrow, wide, match) || !undoes_sort(narrow, wide.outline, nullptr))
    return std::nullopt;
  return match;
}

}  // namespace trawl::engine
