#pragma once

#include <algorithm>
#include <vector>

#include "plan/plan.h"

// Questions about the shape of a plan.

namespace trawl::plan {

/// Calls `visit` on a node and everything beneath it, parents first.
template <class Node, class Visit>
void for_each_node(Node& expr, Visit&& visit) {
  visit(expr);
  for (Expr* arg : expr.args) for_each_node<Node>(*arg, visit);
}

template <class Test>
bool any_node(const Expr& expr, Test&& test) {
  return test(expr) ||
         std::ranges::any_of(expr.args, [&](const Expr* arg) { return any_node(*arg, test); });
}

/// Calls `visit(Expr& part, int loops)` for each part of a node, in order, with the number of loops
/// around the part, given the number around the node. A loop's own source is outside it.
template <class Visit>
void for_each_part(const Expr& expr, int loops, Visit&& visit) {
  int inside = loops;
  for (Expr* part : expr.args) {
    const Op op = part->op;
    visit(*part, inside);
    if (op == Op::kForeach) ++inside;
    if (op == Op::kGroup || expr.is(Op::kIndex)) inside = loops + 1;
  }
}

/// The body of the query or of a declaration.
struct Body {
  Expr* expr;
  const Declaration* declaration;  ///< Null for the query. Valid until another is added.

  /// A function's body counts as being in a loop, since it may be called in one.
  int loops() const { return declaration != nullptr && !declaration->parameters.empty() ? 1 : 0; }
};

/// The declarations that the query uses, each after those that it uses itself.
std::vector<uint32_t> used_declarations(const Plan& plan);

/// Their bodies, then the query's.
std::vector<Body> bodies(const Plan& plan);

template <class Test>
bool any_node(const Plan& plan, Test&& test) {
  return std::ranges::any_of(bodies(plan),
                             [&](const Body& body) { return any_node(*body.expr, test); });
}

inline bool contains(const Plan& plan, Op op) {
  return any_node(plan, [&](const Expr& expr) { return expr.is(op); });
}

/// The variables that a node reads but does not bind, each once.
std::vector<const Variable*> free_variables(const Expr& expr);

bool reads(const Expr& expr, const Variable* variable);

/// Counts nodes, but stops soon after `most`.
size_t size_up_to(const Expr& expr, size_t most);

/// What a chain of field reads starts from.
const Expr& path_root(const Expr& expr);

/// A variable, a constant or `network`, then any number of fields.
bool is_path(const Expr& expr);

/// What is left of an expression without the conversions around it that change no word.
const Expr& without_idle_conversions(const Expr& expr);

/// A call of `fromTo` on Integers, which a loop runs over without building it.
bool is_number_range(const Expr& expr);

/// A comprehension's last part.
inline Expr& select_of(const Expr& comprehension) { return *comprehension.args.back(); }
inline bool is_distinct(const Expr& comprehension) { return select_of(comprehension).index != 0; }
inline bool is_sorted(const Expr& comprehension) {
  return select_of(comprehension).args.size() > 1;
}

/// Whether threads share out one of a comprehension's loops.
bool is_parallel(const Expr& comprehension);

/// How many loops are around a comprehension's `select`, given how many are around the whole.
int loops_at_select(const Expr& comprehension, int loops);

/// Roughly what one row of an expression costs, in comparisons of words. Stops soon after `most`.
int cost_up_to(const Expr& expr, int most);

}  // namespace trawl::plan
