// What the analyses know about builtins, beyond what their declarations say.

#include <fmt/core.h>

#include "base/hash.h"
#include "builtins/signature.h"
#include "plan/analysis.h"
#include "plan/printer.h"

namespace trawl::plan {
namespace {

using builtins::Totality;

bool is_integer_division(const Expr& call) {
  return (call.calls("/") || call.calls("%")) && call.type->is(TypeKind::kInteger);
}

bool picks_an_element(const Expr& call) {
  return call.calls("max") || call.calls("min") || call.calls("maxBy") || call.calls("minBy");
}

}  // namespace

Verdict Analyzer::visit_builtin(const Expr& call) {
  const builtins::Signature& signature = builtins::signature_of(*call.builtin);
  const std::span<Verdict> args(arena_.allocate<Verdict>(call.args.size()), call.args.size());
  const std::span<Nulls> nulls(arena_.allocate<Nulls>(args.size()), args.size());
  Verdict verdict{.fingerprint = hash_combine(reinterpret_cast<uintptr_t>(call.builtin), 0)};
  for (size_t i = 0; i < args.size(); ++i) {
    const bool takes_null =
        signature.parameters[i].type.nullable && !signature.parameters[i].key_function;
    args[i] = takes_null ? visit(*call.args[i]) : required(call, *call.args[i]);
    nulls[i] = args[i].nulls;
    if (verdict.total()) verdict.risk = args[i].risk;
    // Combining is symmetric, so mix in between.
    verdict.fingerprint = hash_combine(hash_combine(verdict.fingerprint, i), args[i].fingerprint);
  }
  if (verdict.total() && can_fail(call, args)) verdict.risk = &call;
  verdict.nulls = nulls_of_result(call, nulls, arena_);
  if (call.calls("extractJson")) verdict.fingerprint = fresh();  // It depends on the type too.
  if (call.calls("toString") || call.calls("toStringTruncate")) {
    verdict.nulls.nullable = nulls[0].nullable;
  } else if (picks_an_element(call) && known(has_elements(args[0].fingerprint))) {
    verdict.nulls = nulls[0].part(0);
  }
  if (call.type->is(TypeKind::kBool)) find_facts(call, args, verdict);
  // A count's comparison looks here for what a count above zero means.
  if (call.calls("length")) {
    verdict.if_true = arena_.make<Facts>(has_elements(args[0].fingerprint));
  }
  return verdict;
}

bool Analyzer::can_fail(const Expr& call, std::span<const Verdict> args) const {
  switch (call.builtin->totality) {
    case Totality::kAlways:
    case Totality::kNonNull: return false;
    case Totality::kNonNullDeep:
      for (size_t i = 0; i < args.size(); ++i) {
        if (call.args[i]->type->is_collection() && !args[i].nulls.solid()) return true;
      }
      return false;
    case Totality::kPrintable: return mentions(call.args[0]->type, TypeKind::kSet);
    case Totality::kMayFail: break;
  }
  return !is_integer_division(call) || !call.args[1]->is(Op::kLiteral) ||
         plan_.rely_on(*call.args[1], Trait::kZero);
}

void Analyzer::find_facts(const Expr& call, std::span<const Verdict> args, Verdict& verdict) {
  if (call.calls("isPresent")) {
    verdict.if_true = presence(args[0]);
  } else if (call.calls("!")) {
    verdict.if_true = args[0].if_false;
    verdict.if_false = args[0].if_true;
  } else if (call.calls("isEmpty")) {
    verdict.if_false = arena_.make<Facts>(has_elements(args[0].fingerprint));
  } else if (call.calls("in")) {
    const bool holds_no_null =
        !call.args[1]->type->is_collection() || !args[1].nulls.part(0).nullable;
    if (holds_no_null) verdict.if_true = presence(args[0]);
  } else if (args.size() == 2 && call.builtin->totality == Totality::kAlways) {
    find_comparison_facts(call, args, verdict);
  }
}

/// Null is less than all else: what is greater than anything, or equal to a value, is present.
void Analyzer::find_comparison_facts(const Expr& call, std::span<const Verdict> args,
                                     Verdict& verdict) {
  const auto against_null = [&](size_t side) {
    const Expr& other = *call.args[1 - side];
    return other.is(Op::kLiteral) && plan_.slots[other.index].value == kNull;
  };
  const auto count_against_zero = [&](size_t side) {
    const Expr& other = *call.args[1 - side];
    return call.args[side]->calls("length") && other.is(Op::kLiteral) &&
           plan_.rely_on(other, Trait::kZero);
  };
  const auto greater = [&](size_t side) {
    return join(presence(args[side]), count_against_zero(side) ? args[side].if_true : nullptr);
  };
  const auto at_least = [&](size_t side) {
    return args[1 - side].nulls.nullable ? nullptr : presence(args[side]);
  };
  const std::string_view op = call.builtin->name();
  if (op == "==" || op == "!=") {
    const Facts* equal = join(at_least(0), at_least(1));
    const Facts* unequal = nullptr;
    for (const size_t side : {0, 1}) {
      if (against_null(side) || count_against_zero(side)) unequal = greater(side);
    }
    verdict.if_true = op == "==" ? equal : unequal;
    verdict.if_false = op == "==" ? unequal : equal;
  } else if (op.starts_with('<') || op.starts_with('>')) {
    const size_t upper = op.starts_with('>') ? 0 : 1;
    const bool strict = op.size() == 1;
    verdict.if_true = strict ? greater(upper) : at_least(upper);
    verdict.if_false = strict ? at_least(1 - upper) : greater(1 - upper);
  }
}

std::string describe_risk(const Plan& plan, const Expr& risk) {
  const auto say = [&](const Expr& expr, std::string_view what) {
    return fmt::format("`{}` {}", print_briefly(plan, expr), what);
  };
  switch (risk.op) {
    case Op::kField:
    case Op::kForeach:
    case Op::kWhere:
    case Op::kIf: return say(*risk.args[0], "may be null");
    case Op::kWhen: return say(risk, "may match no arm");
    case Op::kLimit: return say(risk, "may have a negative or null limit");
    case Op::kCall: return say(risk, "is too large to analyse");
    default: break;
  }
  if (!risk.is(Op::kBuiltin) || risk.builtin->totality != Totality::kMayFail) {
    return say(risk, "fails on a null");
  }
  if (risk.calls("/") || risk.calls("%")) return say(risk, "can divide by zero");
  return say(risk, risk.calls("[]") ? "can be out of range" : "can reject its argument");
}

}  // namespace trawl::plan
