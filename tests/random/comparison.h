#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "plan/plan.h"

namespace trawl::testing {

/// What the cases so far were like, to show that they were not all trivial.
struct Tally {
  size_t with_rows = 0;
  size_t empty = 0;
  size_t failing = 0;
  size_t too_large = 0;
  std::map<std::string, size_t, std::less<>> fired;
  std::map<std::string, size_t> operators;
};

/// An extra pass, run after the optimizer's own.
using Sabotage = std::function<void(plan::Plan&)>;

/// Runs the cases of `count` seeds from `first` against the reference evaluator. Returns a report
/// on the first that breaks the optimizer's contract, shrunk; empty if none does.
std::string find_disagreement(uint64_t first, uint64_t count, Tally& tally,
                              const Sabotage& sabotage = {});

}  // namespace trawl::testing
