#pragma once

#include <vector>

#include "optimizer/pass.h"
#include "plan/scopes.h"

// A producer is a list that is made element by element, and so need not be made whole.

namespace trawl::optimizer {

/// Looks through conversions that only turn a List into a Bag, or back. Unlike
/// `plan::without_idle_conversions` it keeps the type of the elements, as a rewrite must.
Expr& plain_collection(Expr& collection);

/// What variables and constants stand for, and how often they are used.
class Definitions {
 public:
  explicit Definitions(const Plan& plan);

  const plan::Uses& uses() const { return uses_; }

  /// The value of a `let` or a constant that `name` reads; otherwise null.
  Expr* value_of(const Expr& name) const;

  /// The same, but only if this is its one use.
  Expr* sole_use_of(const Expr& name) const;

  /// Whether `collection` is a producer, or the one use of a name for one.
  bool produces(Expr& collection) const;

 private:
  const Plan& plan_;
  plan::Uses uses_;
  std::vector<Expr*> values_;
};

/// Whether `call` is `any(c)`, `all(c)` or `x in c`.
bool is_search(const Expr& call);

/// Rewrites such a call as a test of whether any element decides it, and returns the `isEmpty` at
/// the heart of that.
Expr& rewrite_search(Plan& plan, Expr& call, bool elements_may_be_null);

}  // namespace trawl::optimizer
