#pragma once

#include "base/memory_budget.h"
#include "plan/plan.h"

namespace trawl::plan {

/// Computes operations on literals, for the optimizer and again when a plan gets other literals.
class Evaluator {
 public:
  explicit Evaluator(Plan& plan) : plan_(plan) {}

  /// `formula` is a field, record, list, alternative, conversion or builtin whose operands are all
  /// literals. The value lives as long as the plan. Throws a Fault if the operation raises, and an
  /// Error if the values grow too large.
  Word evaluate(const Expr& formula);

 private:
  /// For all the values of one plan. Larger ones are left to the run, and to its own limits.
  static constexpr size_t kMostBytes = size_t{4} << 20;

  Word apply(const Expr& formula, std::span<const Word> args);
  Word call(const Expr& formula, std::span<const Word> args);

  Plan& plan_;
  std::shared_ptr<MemoryBudget> budget_ = std::make_shared<MemoryBudget>(kMostBytes);
  Arena scratch_{budget_.get(), 1};
};

}  // namespace trawl::plan
