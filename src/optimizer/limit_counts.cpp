#include "optimizer/limit_counts.h"

#include "optimizer/producers.h"
#include "plan/analysis.h"
#include "plan/build.h"

namespace trawl::optimizer {
namespace {

bool is_comparison(const Expr& expr) {
  return expr.is(Op::kBuiltin) &&
         expr.builtin->name().find_first_of("<>=") != std::string_view::npos;
}

bool is_count(const Expr& expr) {
  return expr.calls("length") && expr.args[0]->type->is_collection();
}

/// Whether a pass might have work here, which saves analysing a plan where it has none.
bool may_stop_early(const Expr& expr) {
  return is_count(expr) || is_search(expr) || expr.calls("isEmpty") || expr.calls("the");
}

class Limiter {
 public:
  explicit Limiter(PassContext& context)
      : context_(context), plan_(context.plan), definitions_(plan_), scopes_(plan_) {}

  void visit(Expr& expr, int loops, plan::Analyzer& analyzer) {
    if (!expr.is(Op::kBuiltin)) return;
    if (is_comparison(expr)) {
      for (const size_t side : {0, 1}) limit_comparison(expr, side);
    } else if (expr.calls("isEmpty") && expr.args[0]->type->is_collection()) {
      limit(expr, 1);
    } else if (expr.calls("the")) {
      limit(expr, 2);
    } else if (is_search(expr)) {
      if (expr.calls("in")) limit_listed_count(expr);
      limit_search(expr, loops, analyzer);
    }
  }

 private:
  /// The `length` call that an operand is, or is the one use of.
  Expr* count_behind(Expr& operand) {
    if (is_count(operand)) return &operand;
    Expr* value = definitions_.value_of(operand);
    if (value == nullptr || !is_count(*value)) return nullptr;
    if (definitions_.sole_use_of(operand) != nullptr) return value;
    if (definitions_.produces(*value->args[0])) {
      context_.declined(operand, "counted in full: {} is read elsewhere too", operand);
    }
    return nullptr;
  }

  void limit_comparison(Expr& comparison, size_t side) {
    Expr* count = count_behind(*comparison.args[side]);
    if (count == nullptr) return;
    const Expr& bound = *comparison.args[1 - side];
    if (bound.is(Op::kLiteral)) {
      // `n >= k` and `n < k` are decided at k; the other four need one more.
      const std::string_view op = comparison.builtin->name();
      const bool at_bound = side == 0 ? op == ">=" || op == "<" : op == "<=" || op == ">";
      limit_past(*count, plan_.rely_on(bound), at_bound ? 0 : 1);
    } else if (plan::is_path(bound) && count == comparison.args[side] && stoppable(*count)) {
      context_.fired(*count, "{} stops one past {}", *count, bound);
      wrap(*count, one_past(bound));
    }
  }

  void limit_listed_count(Expr& membership) {
    const Expr* named = definitions_.value_of(*membership.args[1]);
    const Expr& list = named != nullptr ? *named : *membership.args[1];
    Expr* count = list.is(Op::kLiteral) ? count_behind(*membership.args[0]) : nullptr;
    if (count == nullptr || plan_.rely_on(list) == kNull) return;
    const std::span<const Word> bounds = boxed_items(plan_.rely_on(list));
    limit_past(*count, bounds.empty() ? kNull : std::ranges::max(bounds), 1);
  }

  /// Null and boxed Integers are negative words, and every count is above them all.
  void limit_past(Expr& count, Word bound, int64_t extra) {
    if (bound != INT64_MAX) limit(count, std::max<int64_t>(bound + extra, 0));
  }

  /// if bound < 0 then 0 else if bound == MAX then MAX else bound + 1
  Expr* one_past(const Expr& bound) {
    plan::Builder build(plan_, bound.place);
    const auto copy = [&] { return plan::Copier(plan_).copy(bound); };
    Expr* sum = build.node(Op::kBuiltin, bound.type, {copy(), build.integer(1)});
    sum->builtin = &plan::builtin_named("+", {"Integer", "Integer"});
    return build.choose(
        build.compare("<", copy(), build.integer(0)), build.integer(0),
        build.choose(build.compare("==", copy(), build.integer(INT64_MAX)), copy(), sum));
  }

  void limit_search(Expr& call, int loops, plan::Analyzer& analyzer) {
    Expr& collection = *call.args.back();
    if (!definitions_.produces(collection)) return;
    // A list that many bindings search is better built once, and indexed.
    if (call.calls("in") && scopes_.level(collection) < std::min(loops, scopes_.level(call)))
      return;
    context_.fired(call, "{} stops at the element that decides it", call);
    Expr& none = rewrite_search(plan_, call, analyzer.judge(collection).nulls.part(0).nullable);
    wrap(none, plan::Builder(plan_, none.place).integer(1));
    scopes_.add(call, loops);
  }

  bool stoppable(Expr& reader) {
    Expr& collection = plain_collection(*reader.args[0]);
    if (definitions_.produces(collection)) return !collection.is(Op::kLimit);
    Expr* value = definitions_.value_of(collection);
    if (value != nullptr && definitions_.produces(*value)) {
      context_.declined(reader, "built in full: {} is used more than once", collection);
    }
    return false;
  }

  /// Lets `reader` see at most `needed` elements.
  void limit(Expr& reader, int64_t needed) {
    Expr& collection = plain_collection(*reader.args[0]);
    if (collection.is(Op::kLimit) && collection.args[1]->is(Op::kLiteral)) {
      if (plan_.rely_on(*collection.args[1]) <= needed) return;
      context_.fired(reader, "{} stops at {}", reader, needed);
      collection.args[1] = plan::Builder(plan_, reader.place).integer(needed);
    } else if (stoppable(reader)) {
      context_.fired(reader, "{} stops at {}", reader, needed);
      wrap(reader, plan::Builder(plan_, reader.place).integer(needed));
    }
  }

  void wrap(Expr& reader, Expr* count) {
    Expr*& list = reader.args[0];
    list = plan::Builder(plan_, reader.place).node(Op::kLimit, list->type, {list, count});
  }

  PassContext& context_;
  Plan& plan_;
  const Definitions definitions_;
  plan::Scopes scopes_;
};

}  // namespace

void limit_counts(PassContext& context) {
  if (!plan::any_node(context.plan, may_stop_early)) return;
  Limiter limiter(context);
  plan::rewrite_with_analysis(context.plan, std::bind_front(&Limiter::visit, &limiter));
}

}  // namespace trawl::optimizer
