#include "plan/evaluate.h"

#include <algorithm>

#include "base/error.h"
#include "value/retain.h"

namespace trawl::plan {

Word Evaluator::evaluate(const Expr& formula) {
  std::vector<Word> args;
  args.reserve(formula.args.size());
  for (const Expr* arg : formula.args) args.push_back(plan_.slots[arg->index].value);
  return retain(formula.type, apply(formula, args), plan_.arena());
}

Word Evaluator::apply(const Expr& formula, std::span<const Word> args) {
  Arena& arena = plan_.arena();
  const auto filled = [&](const NewWords& made) {
    std::ranges::copy(args, made.parts.begin());
    return made.word;
  };
  switch (formula.op) {
    case Op::kField:
      if (args[0] == kNull) fail("the record is null");
      return boxed_fields(args[0])[formula.index];
    case Op::kRecord: return filled(allocate_record(arena, args.size()));
    case Op::kList: return filled(allocate_list(arena, args.size()));
    case Op::kAlternative: return make_alternative(arena, formula.index, args[0]);
    case Op::kConvert:
      return convert(no_snapshot(), formula.args[0]->type, formula.type, args[0], scratch_);
    default: return call(formula, args);
  }
}

Word Evaluator::call(const Expr& formula, std::span<const Word> args) {
  std::vector<Vector> vectors;
  std::vector<TypeRef> types;
  for (size_t i = 0; i < args.size(); ++i) {
    vectors.push_back(Vector::constant(&args[i]));
    types.push_back(formula.args[i]->type);
  }
  std::unique_ptr<builtins::KernelState> state;
  Word result = kNull;
  formula.builtin->kernel(
      {vectors, types, formula.type, 1, no_snapshot(), nullptr, scratch_, state}, &result);
  if (state == nullptr) return result;
  // The result may point into the state, and the state may draw on the budget.
  using Kept = std::pair<std::shared_ptr<MemoryBudget>, std::unique_ptr<builtins::KernelState>>;
  plan_.arena().keep(std::make_shared<Kept>(budget_, std::move(state)));
  return result;
}

}  // namespace trawl::plan
