#pragma once

#include <functional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "plan/plan.h"
#include "value/catalog.h"

namespace trawl::optimizer {

/// The name of every pass that can be switched off.
std::vector<std::string_view> pass_names();

/// A pass changed something, or nearly did.
struct Remark {
  std::string_view pass;
  bool fired = false;
  Place place;
  std::string message;  ///< What changed; or why nothing did, and what to write instead.
};

struct Options {
  std::vector<std::string> disabled;  ///< Names from `pass_names()`, or "all".
  bool explain = false;               ///< Collect remarks, which takes time.
  bool verify = false;                ///< Check the plan's types and scopes after each pass.
  size_t largest_inlined = 4000;      ///< In nodes. A larger function stays a call.
  const Catalog* catalog = nullptr;   ///< For its indexes.
  /// Shown the plan once calls are inlined and constants folded, before anything has moved.
  std::function<void(const plan::Plan&)> on_folded;
  /// May change the plan once groups are fused too, and so make it another query's.
  std::function<void(plan::Plan&)> rewrite;
};

/// Rewrites the plan to run faster.
std::vector<Remark> optimize(plan::Plan& plan, const Options& options);

/// A place where a value that may be null is used as if it could not be.
struct NullHazard {
  Place place;
  std::string message;
  std::string advice;
};

/// For a plan that has not been optimized.
std::vector<NullHazard> find_null_hazards(const plan::Plan& plan);

}  // namespace trawl::optimizer
