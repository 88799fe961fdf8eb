#pragma once

#include <string>
#include <vector>

#include "check/compile.h"
#include "exec/run.h"
#include "optimizer/optimizer.h"
#include "oracle/reference.h"

namespace trawl::testing {

inline const size_t kFullBatch = exec::RunOptions().batch_rows;

/// One way to run a query. They must all agree.
struct Variant {
  std::string disabled;  ///< A pass, "all", or empty.
  size_t batch_rows = kFullBatch;
  size_t threads = 1;
  bool inlines = true;
  size_t largest_table = SIZE_MAX;

  optimizer::Options options() const;
  std::string describe() const;
};

/// All passes with each batch size and thread count; no pass; no inlining; tables and sorts on
/// disk; and each of `passes` off in turn. `turn` changes which sizes and counts those last get.
std::vector<Variant> variants(const std::vector<std::string_view>& passes, size_t turn);

/// Optimizes a plan with every pass and every check on, and says what fired.
std::vector<optimizer::Remark> optimize_checked(plan::Plan& plan);

/// Runs a plan on the real executor. A run-time error comes with the device that it was on.
Outcome execute(const plan::Plan& plan, const View& view, const Variant& variant);

}  // namespace trawl::testing
