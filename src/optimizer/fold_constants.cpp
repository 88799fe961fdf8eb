#include "optimizer/fold_constants.h"

#include "base/error.h"
#include "base/memory_budget.h"
#include "plan/build.h"
#include "plan/walk.h"
#include "value/retain.h"

namespace trawl::optimizer {
namespace {

/// For all the calls of one plan. Larger values are left to the run, and to its own limits.
constexpr size_t kMostBytes = size_t{4} << 20;

class Folder {
 public:
  explicit Folder(PassContext& context) : context_(context), plan_(context.plan) {}

  void visit(Expr& expr) {
    for (Expr* arg : expr.args) visit(*arg);
    switch (expr.op) {
      case Op::kConstant:
        // A list or record keeps its name, for `explain` and so that it is there only once.
        if (expr.type->orders_as_words() && literal_behind(expr) != nullptr) {
          expr = {.type = expr.type, .place = expr.place, .index = literal_behind(expr)->index};
        }
        break;
      case Op::kIf:
      case Op::kAnd:
      case Op::kOr: fold_choice(expr); break;
      case Op::kField:
      case Op::kRecord:
      case Op::kList:
      case Op::kAlternative:
      case Op::kConvert:
      case Op::kBuiltin: fold(expr); break;
      default: break;
    }
  }

 private:
  const Expr* literal_behind(const Expr& expr) const {
    if (expr.is(Op::kConstant)) return literal_behind(*plan_.declarations[expr.index].body);
    return expr.is(Op::kLiteral) ? &expr : nullptr;
  }

  void fold_choice(Expr& expr) {
    const Word condition = expr.args[0]->is(Op::kLiteral) ? plan_.rely_on(*expr.args[0]) : kNull;
    if (condition == kNull) return;
    const bool decided = expr.is(Op::kIf) || (condition != 0) == expr.is(Op::kOr);
    // `true && e` is not `e`: it raises on null.
    if (!decided) return;
    context_.fired(expr, "kept one side of {}", expr);
    plan::become(expr, expr.args[!expr.is(Op::kIf) ? 0 : condition != 0 ? 1 : 2]);
  }

  void fold(Expr& expr) {
    if (expr.is(Op::kBuiltin) && (expr.builtin->reads_environment || expr.calls("fromTo"))) return;
    const auto known = [&](const Expr* arg) { return literal_behind(*arg) != nullptr; };
    if (!std::ranges::all_of(expr.args, known)) return;
    // Matchers of one type can differ in which captures may be null, which a literal would forget.
    const auto is_matcher = [](const Expr* arg) {
      return arg->type->element != nullptr && !arg->type->is_collection();
    };
    if (!expr.is(Op::kBuiltin) && std::ranges::any_of(expr.args, is_matcher)) return;
    std::vector<Word> args;
    args.reserve(expr.args.size());
    for (const Expr* arg : expr.args) args.push_back(plan_.rely_on(*literal_behind(*arg)));
    try {
      const Word value = retain(expr.type, evaluate(expr, args), plan_.arena());
      if (expr.is(Op::kBuiltin)) context_.fired(expr, "computed {}", expr);
      plan::become(expr, plan_.literal(expr.type, value, expr.place));
    } catch (const Fault& fault) {
      context_.declined(expr, "not folded: {} fails if it is reached: {}", expr, fault.message);
    } catch (const Error&) {
      context_.declined(expr, "not folded: {} is too large", expr);
    }
  }

  Word evaluate(const Expr& expr, std::span<const Word> args) {
    Arena& arena = plan_.arena();
    const auto filled = [&](const NewWords& made) {
      std::ranges::copy(args, made.parts.begin());
      return made.word;
    };
    switch (expr.op) {
      case Op::kField:
        if (args[0] == kNull) fail("the record is null");
        return boxed_fields(args[0])[expr.index];
      case Op::kRecord: return filled(allocate_record(arena, args.size()));
      case Op::kList: return filled(allocate_list(arena, args.size()));
      case Op::kAlternative: return make_alternative(arena, expr.index, args[0]);
      case Op::kConvert:
        return convert(no_snapshot(), expr.args[0]->type, expr.type, args[0], scratch_);
      default: return call(expr, args);
    }
  }

  Word call(const Expr& expr, std::span<const Word> args) {
    std::vector<Vector> vectors;
    std::vector<TypeRef> types;
    for (size_t i = 0; i < args.size(); ++i) {
      vectors.push_back(Vector::constant(&args[i]));
      types.push_back(expr.args[i]->type);
    }
    std::unique_ptr<builtins::KernelState> state;
    Word result = kNull;
    expr.builtin->kernel({vectors, types, expr.type, 1, no_snapshot(), nullptr, scratch_, state},
                         &result);
    if (state != nullptr) plan_.arena().keep(std::move(state));
    return result;
  }

  PassContext& context_;
  Plan& plan_;
  MemoryBudget budget_{kMostBytes};
  Arena scratch_{&budget_, 1};
};

}  // namespace

void fold_constants(PassContext& context) {
  Folder folder(context);
  for (const plan::Body& body : plan::bodies(context.plan)) folder.visit(*body.expr);
}

}  // namespace trawl::optimizer
