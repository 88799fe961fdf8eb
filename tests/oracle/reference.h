#pragma once

#include <string>
#include <vector>

#include "plan/plan.h"

namespace trawl::testing {

/// A query's rows as JSON objects, or why it has none.
struct Outcome {
  std::vector<std::string> rows;
  std::string error;

  bool failed() const { return !error.empty(); }
};

/// What the reference evaluator does where plain evaluation raises an error.
///
/// A plan may succeed where plain evaluation fails, but only if it never needed the failing work.
/// Its rows must then be those that come of giving that work any value at all.
enum class OnFailure {
  kStop,
  kUseLowValues,   ///< 0, false, "", []
  kUseHighValues,  ///< 1, true, "x", a list of one
};

/// Plain evaluation of a plan straight from the checker: one binding at a time, top to bottom. It
/// shares values and the builtins with the executor, and nothing else. Throws an Error if it needs
/// more than a little memory.
Outcome evaluate_plainly(const plan::Plan& plan, const View& view,
                         OnFailure on_failure = OnFailure::kStop);

}  // namespace trawl::testing
