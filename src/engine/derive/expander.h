#pragma once

#include <functional>
#include <span>
#include <unordered_map>

#include "plan/plan.h"

namespace trawl::engine {

/// Thrown when a query is not of a form that results are derived from or for.
struct Underivable {};

/// Copies trees without their names: each `let` and constant is put in wherever it is read, and a
/// field of a record that is written out becomes that field's value. Since names are evaluated only
/// when read, the copy means the same. Queries that name different things then look alike.
///
/// Throws Underivable for a call that was not inlined, and once the copies grow too large.
class Expander {
 public:
  /// Gives what a node is to be replaced with, or null to have it copied.
  using Intercept = std::function<plan::Expr*(const plan::Expr&)>;

  /// The copies are made in `target`. Their literals keep their slot numbers.
  explicit Expander(plan::Plan& target, std::span<const plan::Declaration> constants = {},
                    Intercept intercept = {})
      : target_(target), constants_(constants), intercept_(std::move(intercept)) {}

  /// Copies will have `value`, expanded, wherever the original reads `variable`.
  void replace(const plan::Variable* variable, const plan::Expr* value) {
    values_[variable] = value;
  }

  plan::Expr* expand(const plan::Expr& expr);

  /// A field of a record that has been expanded.
  plan::Expr* field(plan::Expr* record, size_t index, Place place);

 private:
  plan::Expr* copy(const plan::Expr& expr);

  plan::Plan& target_;
  std::span<const plan::Declaration> constants_;
  Intercept intercept_;
  std::unordered_map<const plan::Variable*, const plan::Expr*> values_;
  std::unordered_map<const plan::Variable*, const plan::Variable*> names_;
  size_t steps_ = 0;
};

}  // namespace trawl::engine
