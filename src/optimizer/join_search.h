#pragma once

#include <vector>

#include "optimizer/pass.h"
#include "plan/analysis.h"
#include "plan/scopes.h"

namespace trawl::optimizer {

/// A `where` that compares something about a loop's elements with something from outside it.
struct Key {
  Expr* where = nullptr;
  Expr* of_element = nullptr;
  Expr* value = nullptr;
  plan::IndexKind kind = plan::IndexKind::kEqual;
};

/// A `foreach` and the qualifiers after it, sorted by what they depend on.
struct Join {
  /// The `foreach`, and what does not change from one use of the index to the next.
  std::vector<Expr*> indexed;
  std::vector<Key> keys;  ///< If there are none, there is no join.
  /// What is left to do for each match, in order.
  std::vector<Expr*> rest;

  /// Whether the one key can raise. Its test is then among the rest too.
  bool narrowing = false;

  size_t size() const { return indexed.size() + (narrowing ? 0 : keys.size()) + rest.size(); }
};

/// `parts` starts with the `foreach`, and `analyzer` stands before it, within so many `loops`.
Join find_join(std::span<Expr* const> parts, int loops, const plan::Scopes& scopes,
               plan::Analyzer& analyzer, PassContext& context);

}  // namespace trawl::optimizer
