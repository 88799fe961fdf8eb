#pragma once

#include <memory>
#include <vector>

#include "plan/plan.h"

namespace trawl::engine {

/// A query that is one comprehension, in a form that can be compared with others: before the
/// optimizer has moved anything, and without names (see Expander). Its literals are slots of the
/// query's plan, so it holds for every text that shares that plan.
struct Outline {
  /// The qualifiers up to a `group`, or up to the `select`.
  struct Stretch {
    std::vector<const plan::Expr*> qualifiers;  ///< Each kForeach, and a kWhere for each conjunct.
    std::vector<const plan::Expr*> loops;       ///< The first of those.
    std::vector<const plan::Expr*> conditions;  ///< The operands of the others.
    const plan::Expr* group = nullptr;          ///< Null in the last.
  };

  std::vector<Stretch> stretches;
  std::vector<const plan::Expr*> columns;
  std::vector<const plan::Expr*> sort_keys;  ///< Each a kSortKey.
  bool distinct = false;
  const plan::Expr* limit = nullptr;
  TypeRef type = nullptr;  ///< Of the result.
  Place place;

  /// Hashes of its first loop, its first two and so on up to any `group`, without their literals. A
  /// query can be derived only from one whose last hash is among its own.
  std::vector<uint64_t> signatures;

  plan::Plan nodes;
};

/// For a plan as optimizer::Options::on_folded is shown it. Null if it is of another form.
std::shared_ptr<const Outline> outline_of(const plan::Plan& plan);

}  // namespace trawl::engine
