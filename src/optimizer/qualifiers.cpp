#include "optimizer/qualifiers.h"

#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::optimizer {
namespace {

void add_conjuncts(Plan& plan, Expr* condition, std::vector<Expr*>& parts) {
  if (!condition->is(Op::kAnd)) {
    parts.push_back(plan::Builder(plan, condition->place).where(condition));
    return;
  }
  for (Expr* operand : condition->args) add_conjuncts(plan, operand, parts);
}

}  // namespace

void split_conjunctions(Plan& plan, Expr& comprehension) {
  const auto is_conjunction = [](const Expr* part) {
    return part->is(Op::kWhere) && part->args[0]->is(Op::kAnd);
  };
  if (std::ranges::none_of(comprehension.args, is_conjunction)) return;
  std::vector<Expr*> parts;
  for (Expr* part : comprehension.args) {
    if (is_conjunction(part)) {
      add_conjuncts(plan, part->args[0], parts);
    } else {
      parts.push_back(part);
    }
  }
  comprehension.args = std::move(parts);
}

size_t earliest_position(std::span<Expr* const> parts, size_t position) {
  const std::vector<const Variable*> read = plan::free_variables(*parts[position]->args[0]);
  for (; position > 0; --position) {
    const Expr& above = *parts[position - 1];
    if (above.is(Op::kGroup) || std::ranges::count(read, above.variable) > 0) break;
  }
  return position;
}

const Expr* first_loop(std::span<Expr* const> parts) {
  const auto loop = std::ranges::find(parts, Op::kForeach, &Expr::op);
  return loop == parts.end() ? nullptr : *loop;
}

void move_up(std::vector<Expr*>& parts, size_t from, size_t to) {
  std::rotate(&parts[to], &parts[from], &parts[from] + 1);
}

}  // namespace trawl::optimizer
