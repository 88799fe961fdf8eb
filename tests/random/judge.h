#pragma once

#include <string>
#include <vector>

#include "oracle/reference.h"

namespace trawl::testing {

std::string describe(const Outcome& outcome);

/// Regrouping work may meet an overflow, or avoid one.
bool overflows(const Outcome& outcome);

/// Holds the runs of one query to the optimizer's contract.
class Judge {
 public:
  /// `checked` has not been optimized. Throws an Error if it is too large to evaluate plainly.
  Judge(const plan::Plan& checked, const View& view)
      : checked_(checked), view_(view), expected_(evaluate_plainly(checked, view)) {}

  const Outcome& expected() const { return expected_; }

  /// What is wrong with the outcome of `plan`; empty if nothing is.
  std::string fault_in(const Outcome& actual, const plan::Plan& plan);

 private:
  const plan::Plan& checked_;
  const View& view_;
  Outcome expected_;
  std::vector<Outcome> made_up_;
};

}  // namespace trawl::testing
