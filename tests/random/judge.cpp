#include "random/judge.h"

#include <fmt/format.h>

#include "plan/analysis.h"

namespace trawl::testing {

std::string describe(const Outcome& outcome) {
  return outcome.failed() ? "error: " + outcome.error
                          : fmt::format("[{}]", fmt::join(outcome.rows, ", "));
}

bool overflows(const Outcome& outcome) {
  return outcome.error.find("overflow") != std::string::npos;
}

std::string Judge::fault_in(const Outcome& actual, const plan::Plan& plan) {
  if (overflows(expected_) || overflows(actual)) return "";
  if (actual.failed()) {
    if (!expected_.failed()) return "the plan introduced an error";
    const plan::Verdict verdict = plan::Analyzer(plan).judge(*plan.main);
    return verdict.safe() && !verdict.nulls.part(0).nullable ? "a total plan failed" : "";
  }
  if (!expected_.failed()) return actual.rows == expected_.rows ? "" : "the rows differ";
  if (made_up_.empty()) {
    for (const OnFailure values : {OnFailure::kUseLowValues, OnFailure::kUseHighValues}) {
      made_up_.push_back(evaluate_plainly(checked_, view_, values));
    }
  }
  for (const Outcome& outcome : made_up_) {
    if (outcome.failed() || outcome.rows != actual.rows) {
      return "the plan lost an error in work that it needed; a value for that gives " +
             describe(outcome);
    }
  }
  return "";
}

}  // namespace trawl::testing
