#pragma once

#include <utility>
#include <vector>

#include "plan/plan.h"

namespace trawl::plan {

/// Tells whether two trees are the same but for the names of the variables that they bind. The
/// first of each two has its literals in `left` and the second in `right`, which may be one plan.
class Likeness {
 public:
  Likeness(const Plan& left, const Plan& right) : left_(left), right_(right) {}

  bool same(const Expr& a, const Expr& b);

  /// The same for two qualifiers. If they are, the variables that they bind count as one from then
  /// on.
  bool join(const Expr& a, const Expr& b);

  /// The slots that were found equal, and so make trees alike only while their values are.
  const std::vector<std::pair<uint32_t, uint32_t>>& equal_slots() const { return equal_slots_; }

 private:
  bool same_node(const Expr& a, const Expr& b);
  bool same_literal(const Expr& a, const Expr& b);

  const Plan& left_;
  const Plan& right_;
  std::vector<std::pair<const Variable*, const Variable*>> bound_;
  std::vector<std::pair<uint32_t, uint32_t>> equal_slots_;
};

}  // namespace trawl::plan
