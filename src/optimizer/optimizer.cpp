#include "optimizer/optimizer.h"

#include <fmt/core.h>

#include <algorithm>
#include <stdexcept>

#include "optimizer/drop_unused_lets.h"
#include "optimizer/float_lets.h"
#include "optimizer/float_wheres.h"
#include "optimizer/fold_constants.h"
#include "optimizer/fuse_groups.h"
#include "optimizer/fuse_lists.h"
#include "optimizer/hoist_invariants.h"
#include "optimizer/inline_calls.h"
#include "optimizer/limit_counts.h"
#include "optimizer/lookups.h"
#include "optimizer/parallelize.h"
#include "optimizer/pushdown/pushdown.h"
#include "optimizer/pushdown/remote_reads.h"
#include "optimizer/share_expressions.h"
#include "optimizer/simplify.h"
#include "optimizer/use_indexes.h"
#include "plan/verify.h"

namespace trawl::optimizer {
namespace {

struct Pass {
  enum When { kAlways, kAfterAChange };

  std::string_view name;  ///< Empty for one that cannot be switched off.
  void (*run)(PassContext&);
  When when = kAlways;  ///< Whether it has work only if the pass before it changed something.
};

void show_folded(PassContext& context) {
  if (context.options.on_folded) context.options.on_folded(context.plan);
}

void let_rewrite(PassContext& context) {
  if (context.options.rewrite) context.options.rewrite(context.plan);
}

constexpr Pass kPasses[] = {
    {"", inline_calls},
    {"", simplify},
    {"fold-constants", fold_constants},
    {"", show_folded},
    {"drop-unused-lets", drop_unused_lets},
    {"fuse", fuse_groups},
    {"", let_rewrite},
    {"limit-counts", limit_counts},
    {"fuse", fuse_lists},
    {"", simplify, Pass::kAfterAChange},
    {"float-wheres", float_wheres},
    {"float-lets", float_lets},
    {"float-wheres", float_wheres, Pass::kAfterAChange},
    {"pushdown", push_down},
    {"", fetch_tables},
    {"indexes", use_indexes},
    {"lookups", lookups},
    {"", simplify, Pass::kAfterAChange},
    {"hoist-invariants", share_expressions},
    {"hoist-invariants", hoist_invariants},
    {"drop-unused-lets", drop_unused_lets},
    {"parallelize", parallelize},
};

void verify(const Plan& plan, std::string_view after) {
  const std::string flaw = plan::find_flaw(plan);
  if (flaw.empty()) return;
  throw std::logic_error(fmt::format("after {}, {} in\n{}", after.empty() ? "tidying" : after, flaw,
                                     plan::print_plan(plan, plan::Brackets::kNone)));
}

}  // namespace

std::vector<std::string_view> pass_names() {
  std::vector<std::string_view> names;
  for (const Pass& pass : kPasses) {
    if (!pass.name.empty() && std::ranges::count(names, pass.name) == 0) names.push_back(pass.name);
  }
  return names;
}

std::vector<Remark> optimize(Plan& plan, const Options& options) {
  if (options.verify) verify(plan, "checking");
  std::vector<Remark> remarks;
  bool changed = false;
  for (const Pass& pass : kPasses) {
    const auto switches_off = [&](const std::string& name) {
      return name == pass.name || name == "all";
    };
    const bool off = !pass.name.empty() && std::ranges::any_of(options.disabled, switches_off);
    if (!std::exchange(changed, false) && pass.when == Pass::kAfterAChange) continue;
    if (off) continue;
    PassContext context(plan, options, pass.name, options.explain ? &remarks : nullptr);
    pass.run(context);
    changed = context.changed();
    if (options.verify) verify(plan, pass.name);
  }
  return remarks;
}

}  // namespace trawl::optimizer
