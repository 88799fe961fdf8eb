#pragma once

#include <optional>
#include <vector>

#include "plan/likeness.h"

namespace trawl::engine {

/// A count, sum, minimum or maximum over the members of a group, which can be had for a coarser
/// group from its values for the finer ones.
class Measure {
 public:
  /// Nothing unless `expr` is one, over the members of `group`. Its parts are made in `scratch`.
  static std::optional<Measure> of(const plan::Expr& expr, const plan::Expr& group,
                                   plan::Plan& scratch);

  /// Whether both take the same from each binding. This one's query is the left of `likeness`.
  bool same_as(const Measure& other, plan::Likeness& likeness) const;

  /// The builtin that makes the coarser value from a list of finer ones.
  const builtins::Builtin& roll_up() const;

 private:
  const builtins::Builtin* builtin_ = nullptr;
  /// The qualifiers that each binding goes through, then its value unless it is only counted. They
  /// read the variables from before the group.
  plan::Expr parts_;
};

}  // namespace trawl::engine
