#pragma once

#include <optional>
#include <vector>

#include "engine/derive/outline.h"
#include "plan/likeness.h"

namespace trawl::engine {

/// An outline with its literals.
struct Outlined {
  const Outline& outline;
  const plan::Plan& plan;
};

/// How the bindings of a narrow query come from the rows of a wide one.
struct Match {
  /// Pairs the variables of the narrow query, on the left, with those of the wide one.
  plan::Likeness likeness;
  /// The stretch of the narrow query that the wide one's rows take it into.
  size_t stretch = 0;
  /// The qualifiers of that stretch which are still to be run.
  std::vector<const plan::Expr*> rest;
};

/// Each row of `wide` is a binding: `narrow` has all its loops and groups, and may go on from
/// there.
std::optional<Match> match_bindings(const Outlined& narrow, const Outlined& wide);

/// Each row of `wide` is a group of bindings, and `narrow` groups those too.
std::optional<Match> match_groups(const Outlined& narrow, const Outlined& wide);

}  // namespace trawl::engine
