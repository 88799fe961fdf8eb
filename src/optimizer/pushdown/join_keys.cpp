#include "optimizer/pushdown/join_keys.h"

#include <ranges>
#include <unordered_set>

#include "plan/analysis.h"
#include "plan/build.h"

namespace trawl::optimizer {
namespace {

using Variables = std::unordered_set<const Variable*>;

/// Those that the key reads, and those that their values read in turn.
Variables needed_for(const Expr& key, std::span<const Expr* const> scope) {
  Variables needed;
  const auto add = [&](const Expr& expr) {
    for (const Variable* variable : plan::free_variables(expr)) needed.insert(variable);
  };
  add(key);
  for (const Expr* step : scope | std::views::reverse) {
    if (needed.contains(step->variable)) add(*step->args[0]);
  }
  return needed;
}

Expr* copy_loops(Plan& plan, std::span<const Expr* const> scope, const Expr& key, bool filtered) {
  const Variables needed = needed_for(key, scope);
  const auto is_needed = [&](const Variable* variable) { return needed.contains(variable); };
  plan::Builder build(plan, key.place);
  plan::Copier copier(plan);
  std::vector<Expr*> parts;
  for (const Expr* step : scope) {
    if (is_needed(step->variable)) {
      Expr* value = copier.copy(*step->args[0]);
      parts.push_back(build.binding(step->is(Op::kForeach) ? Op::kForeach : Op::kBind,
                                    copier.rename(step->variable), value));
    } else if (filtered && step->is(Op::kWhere) && !parts.empty() &&
               std::ranges::all_of(plan::free_variables(*step), is_needed)) {
      parts.push_back(copier.copy(*step));
    }
  }
  if (std::ranges::count(parts, Op::kForeach, &Expr::op) == 0) return nullptr;
  Expr* keys = build.comprehension(std::move(parts), copier.copy(key));
  plan::select_of(*keys).index = 1;
  return build.node(Op::kLimit, keys->type, {keys, build.integer(remote::kMostKeys + 1)});
}

}  // namespace

Expr* list_keys(Plan& plan, const RemoteReads& reads, std::span<const Expr* const> scope,
                const Expr& key) {
  const auto is_remote = [&](const Expr& expr) { return reads.table_of(expr) != nullptr; };
  for (const bool filtered : {true, false}) {
    Expr* keys = copy_loops(plan, scope, key, filtered);
    if (keys != nullptr && plan::free_variables(*keys).empty() &&
        !plan::any_node(*keys, is_remote) && plan::Analyzer(plan).judge(*keys).total()) {
      return keys;
    }
  }
  return nullptr;
}

}  // namespace trawl::optimizer
