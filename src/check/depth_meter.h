#pragma once

#include <vector>

#include "check/reporter.h"
#include "plan/plan.h"

namespace trawl::check {

/// Refuses a plan that later stages could not walk within their stacks. A qualifier is one level
/// below the one before it, and a declaration or a `let` counts in full wherever it is used.
class DepthMeter {
 public:
  DepthMeter(const plan::Plan& plan, const Reporter& reporter) : plan_(plan), reporter_(reporter) {}

  /// To be called for each declaration as it is added to the plan.
  void add_declaration(const plan::Expr& body) { declarations_.push_back(measure(body)); }

  size_t measure(const plan::Expr& root);

  [[noreturn]] void refuse(Place place) const;

 private:
  size_t depth_of(const plan::Expr& expr);

  const plan::Plan& plan_;
  Reporter reporter_;
  std::vector<size_t> declarations_;
  std::vector<size_t> variables_;
};

}  // namespace trawl::check
