#include "optimizer/pushdown/translator.h"

#include "plan/analysis.h"

namespace trawl::optimizer {
namespace {

using remote::Term;
using MaybeTerm = Translator::MaybeTerm;

// Databases have limits of their own, and a `let` is written out wherever it is read.
constexpr int kDeepest = 8;
constexpr int kMostSteps = 500;

bool can_be_sent(TypeRef type) {
  using enum TypeKind;
  return (type->kind >= kBool && type->kind <= kString) || type->is(kDate) || type->is(kTimestamp);
}

bool is_comparison(const Expr& expr) {
  return std::ranges::any_of(std::initializer_list<const char*>{"==", "!=", "<", "<=", ">", ">="},
                             [&](const char* op) { return expr.calls(op); });
}

bool is_closed(const Expr& expr) { return plan::free_variables(expr).empty(); }

}  // namespace

template <class Translate>
MaybeTerm Translator::attempt(Translate translate) {
  const size_t known = values.size();
  steps_left_ = kMostSteps;
  MaybeTerm term = translate();
  if (!term) values.resize(known);
  return term;
}

MaybeTerm Translator::value(const Expr& expr) {
  return attempt([&] { return value_at(expr, 0); });
}

MaybeTerm Translator::condition(const Expr& expr) {
  return attempt([&] { return condition_at(expr, false, 0); });
}

Term Translator::column(size_t table, size_t index) const {
  const Field& field = tables[table]->row->fields[index];
  return {.kind = Term::kColumn,
          .type = field.type->kind,
          .nullable = field.nullable && std::ranges::count(present_, std::pair(table, index)) == 0,
          .table = table,
          .index = index};
}

std::optional<size_t> Translator::row_of(const Expr& expr) const {
  const auto row = expr.is(Op::kVariable) ? std::ranges::find(rows, expr.variable) : rows.end();
  return row != rows.end() ? std::optional<size_t>(row - rows.begin()) : std::nullopt;
}

void Translator::assume(const Term& condition) {
  const auto present = [&](const Term& term) {
    if (term.kind == Term::kColumn) present_.emplace_back(term.table, term.index);
  };
  const std::vector<Term>& args = condition.args;
  if (condition.kind == Term::kAnd) {
    for (const Term& part : args) assume(part);
  } else if (condition.kind == Term::kPresent || condition.kind == Term::kIn) {
    if (!condition.negated) present(args[0]);
  } else if (condition.kind == Term::kCompare && condition.op != "!=") {
    if (condition.op == "<" || !args[0].nullable) present(args[1]);
    if (condition.op == "==" && !args[1].nullable) present(args[0]);
  }
}

MaybeTerm Translator::value_at(const Expr& written, int depth) {
  const Expr& expr = reads_.resolve(written);
  if (depth > kDeepest || --steps_left_ < 0 || !can_be_sent(expr.type)) return std::nullopt;
  if (MaybeTerm read = column_of(expr))
    return tables[read->table]->comparable[read->index] ? read : std::nullopt;
  if (is_closed(expr)) return given(expr);
  if (!features().expressions) return std::nullopt;
  if (expr.is(Op::kIf)) return choice(expr, depth + 1);
  if (expr.type->is(TypeKind::kBool)) {
    MaybeTerm test = condition_at(expr, false, depth + 1);
    return test ? MaybeTerm({Term::kTruth, {std::move(*test)}}) : std::nullopt;
  }
  if (!features().arithmetic || !expr.type->is(TypeKind::kInteger) || expr.args.size() != 2 ||
      !(expr.calls("+") || expr.calls("-") || expr.calls("*"))) {
    return std::nullopt;
  }
  return on_present_operands(
      {.kind = Term::kArithmetic, .type = TypeKind::kInteger, .op = expr.builtin->name()}, expr,
      depth + 1);
}

/// Negation goes down to the tests, so a source with three truth values can take its null as false.
MaybeTerm Translator::condition_at(const Expr& written, bool negated, int depth) {
  const Expr& expr = reads_.resolve(written);
  if (depth > kDeepest || --steps_left_ < 0) return std::nullopt;
  if (expr.is(Op::kField) || expr.is(Op::kIf) || is_closed(expr)) {
    MaybeTerm truth = features().expressions ? value_at(expr, depth + 1) : std::nullopt;
    if (!truth || truth->nullable) return std::nullopt;
    return Term{.kind = Term::kTrue, .args = {std::move(*truth)}, .negated = negated};
  }
  if (expr.is(Op::kAnd) || expr.is(Op::kOr)) return logic(expr, negated, depth);
  if (expr.calls("!")) return condition_at(*expr.args[0], !negated, depth);
  if (is_comparison(expr)) return comparison(expr, negated, depth + 1);
  if (expr.calls("isPresent")) return presence(*expr.args[0], negated, depth + 1);
  if (expr.calls("in")) return membership(expr, negated, depth + 1);
  if (!features().text_search || !(expr.calls("contains") || expr.calls("startsWith")))
    return std::nullopt;
  return on_present_operands(
      {.kind = expr.calls("contains") ? Term::kContains : Term::kStartsWith, .negated = negated},
      expr, depth + 1);
}

MaybeTerm Translator::column_of(const Expr& expr) const {
  const auto table = expr.is(Op::kField) ? row_of(reads_.resolve(*expr.args[0])) : std::nullopt;
  return table ? MaybeTerm(column(*table, expr.index)) : std::nullopt;
}

/// It is computed before the loop, where no guard holds.
MaybeTerm Translator::given(const Expr& expr) {
  const plan::Verdict verdict = plan::Analyzer(plan_).judge(expr);
  if (!verdict.total() || (verdict.nulls.nullable && !features().expressions)) return std::nullopt;
  values.push_back(&expr);
  return Term{
      .type = expr.type->kind, .nullable = verdict.nulls.nullable, .index = values.size() - 1};
}

MaybeTerm Translator::choice(const Expr& expr, int depth) {
  MaybeTerm test = condition_at(*expr.args[0], false, depth);
  if (!test) return std::nullopt;
  const size_t known = present_.size();
  assume(*test);
  MaybeTerm then = value_at(*expr.args[1], depth);
  present_.resize(known);
  MaybeTerm otherwise = value_at(*expr.args[2], depth);
  if (!then || !otherwise) return std::nullopt;
  const bool nullable = then->nullable || otherwise->nullable;
  return Term{Term::kChoice,
              {std::move(*test), std::move(*then), std::move(*otherwise)},
              expr.type->kind,
              nullable};
}

MaybeTerm Translator::logic(const Expr& expr, bool negated, int depth) {
  Term all{expr.is(Op::kAnd) != negated ? Term::kAnd : Term::kOr};
  const size_t known = present_.size();
  const bool whole = std::ranges::all_of(expr.args, [&](const Expr* arg) {
    MaybeTerm part = condition_at(*arg, negated, arg->op == expr.op ? depth : depth + 1);
    if (!part) return false;
    if (all.kind == Term::kAnd) assume(*part);
    if (part->kind == all.kind) {
      std::ranges::move(part->args, std::back_inserter(all.args));
    } else {
      all.args.push_back(std::move(*part));
    }
    return true;
  });
  present_.resize(known);
  return whole ? MaybeTerm(std::move(all)) : std::nullopt;
}

MaybeTerm Translator::comparison(const Expr& call, bool negated, int depth) {
  const std::string_view name = call.builtin->name();
  const bool is_equality = name == "==" || name == "!=";
  const bool equal = (name == "==") != negated;
  for (const size_t side : {0, 1}) {
    const Expr& operand = *call.args[side];
    if (is_equality && operand.is(Op::kLiteral) && plan_.slots[operand.index].value == kNull)
      return presence(*call.args[1 - side], equal, depth);
  }
  MaybeTerm left = value_at(*call.args[0], depth);
  MaybeTerm right = value_at(*call.args[1], depth);
  if (!left || !right || left->type != right->type) return std::nullopt;
  if (!is_equality && (name[0] == '>') != negated) std::swap(left, right);
  const bool strict = (name.size() == 1) != negated;
  return Term{.kind = Term::kCompare,
              .args = {std::move(*left), std::move(*right)},
              .op = is_equality ? (equal ? "==" : "!=") : (strict ? "<" : "<=")};
}

MaybeTerm Translator::presence(const Expr& operand, bool negated, int depth) {
  MaybeTerm term = column_of(reads_.resolve(operand));
  if (!term) term = value_at(operand, depth);
  if (!term) return std::nullopt;
  return Term{.kind = Term::kPresent, .args = {std::move(*term)}, .negated = negated};
}

MaybeTerm Translator::membership(const Expr& call, bool negated, int depth) {
  const Expr& list = reads_.resolve(*call.args[1]);
  if (!features().lists || !list.type->is_collection() || !is_closed(list)) return std::nullopt;
  MaybeTerm item = value_at(*call.args[0], depth);
  if (!item || item->type == TypeKind::kFloat || !list.type->element->is(item->type))
    return std::nullopt;
  plan::Analyzer analyzer(plan_);
  const plan::Verdict verdict = analyzer.judge(list);
  if (!verdict.safe() || (item->nullable && verdict.nulls.part(0).nullable)) return std::nullopt;
  return Term{.kind = Term::kIn, .args = {std::move(*item), *given(list)}, .negated = negated};
}

MaybeTerm Translator::on_present_operands(Term term, const Expr& call, int depth) {
  for (const Expr* arg : call.args) {
    MaybeTerm operand = value_at(*arg, depth);
    if (!operand || operand->nullable) return std::nullopt;
    term.args.push_back(std::move(*operand));
  }
  return term;
}

}  // namespace trawl::optimizer
