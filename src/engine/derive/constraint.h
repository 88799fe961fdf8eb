#pragma once

#include <compare>
#include <optional>
#include <span>

#include "plan/plan.h"

namespace trawl::engine {

/// A condition that tests one value against literals. The language has one total order, in which
/// null is least, so each stands for a plain set of values.
class Constraint {
 public:
  /// What it takes for `condition` to have the value `truth`; nothing if it is of another form.
  static std::optional<Constraint> of(const plan::Expr& condition, bool truth,
                                      const plan::Plan& plan);

  const plan::Expr& subject() const { return *subject_; }

  /// Whether every value that meets this meets `other`, which has the same subject.
  bool implies(const Constraint& other) const;

 private:
  enum class Kind : uint8_t { kAmong, kNotAmong, kAbove, kBelow, kInSubnet };

  Constraint(const plan::Expr* subject, Kind kind, std::span<const Word> values,
             bool strict = false)
      : subject_(subject), kind_(kind), values_(values), strict_(strict) {}

  static std::optional<Constraint> comparison(const plan::Expr& call, const plan::Plan& plan);
  static std::optional<Constraint> membership(const plan::Expr& call, const plan::Plan& plan);
  std::optional<Constraint> negated() const;

  bool admits(Word value) const;
  std::strong_ordering compare(Word a, Word b) const;

  const plan::Expr* subject_;
  Kind kind_;
  std::span<const Word> values_;  ///< One, unless it is among or not among them.
  bool strict_;                   ///< Whether a bound is itself left out.
};

}  // namespace trawl::engine
