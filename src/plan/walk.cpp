#include "plan/walk.h"

namespace trawl::plan {
namespace {

void add_declarations(const Plan& plan, const Expr& body, std::vector<bool>& seen,
                      std::vector<uint32_t>& order) {
  for_each_node(body, [&](const Expr& expr) {
    if ((!expr.is(Op::kConstant) && !expr.is(Op::kCall)) || seen[expr.index]) return;
    seen[expr.index] = true;
    add_declarations(plan, *plan.declarations[expr.index].body, seen, order);
    order.push_back(expr.index);
  });
}

int own_cost(const Expr& expr) {
  constexpr int kSmall = 8;
  constexpr int kLarge = 40;
  switch (expr.op) {
    case Op::kBuiltin:
      if (expr.builtin->cost == builtins::Cost::kLarge) return kLarge;
      // Arithmetic is never worth a variable of its own.
      if (expr.type->is(TypeKind::kInteger) && expr.args[0]->type->is(TypeKind::kInteger)) return 1;
      return expr.builtin->cost == builtins::Cost::kSmall ? kSmall : 1;
    case Op::kIf:
    case Op::kArm:
    case Op::kAnd:
    case Op::kOr: return 1;
    case Op::kList: return static_cast<int>(expr.args.size());
    case Op::kConvert: return same_layout(expr.args[0]->type, expr.type) ? 0 : kSmall;
    case Op::kCall:
    case Op::kComprehension:
    case Op::kReduce:
    case Op::kChain:
    case Op::kLookup: return kLarge;
    default: return 0;
  }
}

}  // namespace

std::vector<uint32_t> used_declarations(const Plan& plan) {
  std::vector<uint32_t> order;
  if (plan.declarations.empty()) return order;
  std::vector<bool> seen(plan.declarations.size());
  add_declarations(plan, *plan.main, seen, order);
  return order;
}

std::vector<Body> bodies(const Plan& plan) {
  std::vector<Body> result;
  for (const uint32_t index : used_declarations(plan)) {
    result.push_back({plan.declarations[index].body, &plan.declarations[index]});
  }
  result.push_back({plan.main, nullptr});
  return result;
}

std::vector<const Variable*> free_variables(const Expr& expr) {
  std::vector<const Variable*> read;
  std::vector<const Variable*> bound;
  for_each_node(expr, [&](const Expr& node) {
    if (node.variable != nullptr) (node.is(Op::kVariable) ? read : bound).push_back(node.variable);
  });
  std::ranges::sort(read, {}, &Variable::id);
  std::ranges::sort(bound);
  read.erase(std::unique(read.begin(), read.end()), read.end());
  std::erase_if(read, [&](const Variable* v) { return std::ranges::binary_search(bound, v); });
  return read;
}

bool reads(const Expr& expr, const Variable* variable) {
  return any_node(
      expr, [&](const Expr& node) { return node.is(Op::kVariable) && node.variable == variable; });
}

size_t size_up_to(const Expr& expr, size_t most) {
  size_t size = 0;
  any_node(expr, [&](const Expr&) { return ++size > most; });
  return size;
}

const Expr& path_root(const Expr& expr) {
  const Expr* root = &expr;
  while (root->is(Op::kField)) root = root->args[0];
  return *root;
}

bool is_path(const Expr& expr) {
  const Op root = path_root(expr).op;
  return root == Op::kVariable || root == Op::kConstant || root == Op::kNetwork;
}

const Expr& without_idle_conversions(const Expr& expr) {
  const bool idle = expr.is(Op::kConvert) && same_layout(expr.args[0]->type, expr.type);
  return idle ? without_idle_conversions(*expr.args[0]) : expr;
}

bool is_number_range(const Expr& expr) {
  return expr.calls("fromTo") && expr.type->element->is(TypeKind::kInteger);
}

bool is_parallel(const Expr& comprehension) {
  return std::ranges::any_of(comprehension.args, [](const Expr* part) {
    return part->is(Op::kForeach) && part->index == kParallel;
  });
}

int loops_at_select(const Expr& comprehension, int loops) {
  int last = loops;
  for_each_part(comprehension, loops, [&](const Expr&, int around) { last = around; });
  return last;
}

int cost_up_to(const Expr& expr, int most) {
  int cost = 0;
  any_node(expr, [&](const Expr& node) { return (cost += own_cost(node)) > most; });
  return cost;
}

}  // namespace trawl::plan
