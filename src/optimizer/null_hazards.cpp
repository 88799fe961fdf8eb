#include <fmt/core.h>

#include "optimizer/optimizer.h"
#include "plan/analysis.h"
#include "plan/printer.h"

namespace trawl::optimizer {
namespace {

using plan::Expr;
using plan::Op;

NullHazard describe(const plan::Plan& plan, const Expr& user, const Expr& value) {
  const std::string text = plan::print_briefly(plan, value);
  if (user.is(Op::kField)) {
    const std::string field = field_name_text(value.type->fields[user.index].name);
    return {value.place,
            fmt::format("`{}` may be null, and reading `{}` would then fail", text, field),
            fmt::format("write `?.{}`, or guard it with `isPresent({})`", field, text)};
  }
  const std::string use = user.is(Op::kBuiltin)   ? fmt::format("`{}`", user.builtin->name())
                          : user.is(Op::kForeach) ? "the loop over it"
                                                  : "using it here";
  return {value.place, fmt::format("`{}` may be null, and {} would then fail", text, use),
          fmt::format("guard it with `isPresent({})`", text)};
}

}  // namespace

std::vector<NullHazard> find_null_hazards(const plan::Plan& plan) {
  std::vector<NullHazard> hazards;
  const auto note = [&](const Expr& user, const Expr& value) {
    if (std::ranges::count(hazards, value.place, &NullHazard::place) > 0) return;
    hazards.push_back(describe(plan, user, value));
  };
  plan::Analyzer(plan, {.null_hazard = note}).walk_from_query();
  return hazards;
}

}  // namespace trawl::optimizer
