#include "plan/analysis.h"

#include <utility>

#include "base/hash.h"

namespace trawl::plan {
namespace {

/// Calls can multiply the size of a query many times over. Past this, they count as unknown.
constexpr size_t kMostNodesInCalls = 200'000;

/// Guards past so many are not remembered.
constexpr size_t kMostFacts = 512;

const Expr* first(const Expr* a, const Expr* b) { return a != nullptr ? a : b; }

}  // namespace

class Analyzer::Quiet {
 public:
  explicit Quiet(Analyzer& analyzer)
      : analyzer_(analyzer), was_(std::exchange(analyzer.quiet_, true)), loops_(analyzer.loops_) {}
  Quiet(const Quiet&) = delete;
  ~Quiet() {
    analyzer_.quiet_ = was_;
    analyzer_.loops_ = loops_;
  }

 private:
  Analyzer& analyzer_;
  bool was_;
  int loops_;
};

Analyzer::Analyzer(const Plan& plan, Hooks hooks)
    : plan_(plan),
      hooks_(std::move(hooks)),
      variables_(plan.variable_count()),
      constants_(plan.declarations.size()) {}

void Analyzer::walk_all() {
  for (const Body& body : bodies(plan_)) walk(body);
}

void Analyzer::walk_from_query() {
  for (const Body& body : bodies(plan_)) {
    if (body.loops() == 0) walk(body);
  }
}

void Analyzer::walk(const Body& body) {
  loops_ = body.loops();
  if (body.loops() > 0) {
    for (const Variable* parameter : body.declaration->parameters) {
      bind(parameter, {.nulls = Nulls::unknown(), .fingerprint = fresh()});
    }
  }
  const Verdict verdict = visit(*body.expr);
  if (body.declaration != nullptr)
    constants_[body.declaration - plan_.declarations.data()] = verdict;
}

Verdict Analyzer::judge(const Expr& expr) {
  const Quiet quiet(*this);
  return visit(expr);
}

const Expr* Analyzer::enter(const Expr& qualifier) {
  const Quiet quiet(*this);
  return visit_qualifier(qualifier);
}

Verdict Analyzer::visit(const Expr& expr) {
  const bool hooked = !quiet_ && calls_ == 0;
  // Only a caller that may change the plan has such a hook.
  if (hooked && hooks_.before) hooks_.before(const_cast<Expr&>(expr), loops_);
  if (calls_ > 0) ++nodes_in_calls_;
  Verdict verdict = visit_operation(expr);
  if (verdict.fingerprint == 0) verdict.fingerprint = fresh();
  if (verdict.nulls.nullable && known(verdict.fingerprint)) verdict.nulls.nullable = false;
  if (hooked && hooks_.after) hooks_.after(expr, verdict);
  return verdict;
}

/// Visits a value on which `user` raises if it is null.
Verdict Analyzer::required(const Expr& user, const Expr& value) {
  Verdict verdict = visit(value);
  if (!verdict.nulls.nullable) return verdict;
  if (!quiet_ && hooks_.null_hazard) hooks_.null_hazard(user, value);
  verdict.risk = first(verdict.risk, &user);
  verdict.nulls.nullable = false;
  return verdict;
}

Verdict Analyzer::visit_operation(const Expr& expr) {
  switch (expr.op) {
    case Op::kLiteral: return visit_literal(expr);
    case Op::kVariable: return variables_[expr.variable->id];
    case Op::kConstant: return visit_constant(expr);
    case Op::kNetwork:
      return {.nulls = Nulls::as_declared(expr.type), .fingerprint = hash_combine(1, 0)};
    case Op::kField: {
      const Verdict record = required(expr, *expr.args[0]);
      return {record.risk, record.nulls.part(expr.index),
              hash_combine(record.fingerprint, expr.index)};
    }
    case Op::kIf: return visit_if(expr);
    case Op::kAnd:
    case Op::kOr: return visit_logic(expr);
    case Op::kLet: bind(expr.variable, visit(*expr.args[0])); return visit(*expr.args[1]);
    case Op::kWhen: return visit_when(expr);
    case Op::kBuiltin: return visit_builtin(expr);
    case Op::kCall: return visit_call(expr);
    case Op::kConvert: {
      Verdict verdict = visit(*expr.args[0]);
      if (same_layout(expr.args[0]->type, expr.type)) return verdict;
      return {verdict.risk, nulls_converted(verdict.nulls, expr.args[0]->type, expr.type, arena_)};
    }
    case Op::kComprehension: return visit_comprehension(expr);
    case Op::kLimit: {
      const Verdict list = required(expr, *expr.args[0]);
      const Expr& count = *expr.args[1];
      const Expr* risk = first(list.risk, required(expr, count).risk);
      const bool natural = count.is(Op::kLiteral) && !plan_.rely_on(count, Trait::kNegative);
      return {first(risk, natural ? nullptr : &expr), list.nulls};
    }
    case Op::kReduce: {
      const Verdict list = required(expr, *expr.args[0]);
      Verdict verdict = reduced(expr, list.nulls.part(0), false);
      verdict.risk = first(list.risk, verdict.risk);
      return verdict;
    }
    case Op::kLookup: return visit_lookup(expr);
    default: return visit_parts(expr);
  }
}

Verdict Analyzer::visit_assuming(const Facts* facts, const Expr& expr) {
  const Excursion excursion(*this);
  assume(facts);
  return visit(expr);
}

Verdict Analyzer::visit_literal(const Expr& expr) {
  const Slot& slot = plan_.slots[expr.index];
  return {.nulls = slot.opaque ? Nulls::unknown().present()
                               : nulls_of_literal(slot.type, slot.value, arena_),
          .fingerprint = hash_combine(hash_combine(2, 0), expr.index)};
}

Verdict Analyzer::visit_constant(const Expr& expr) {
  if (expr.index >= constants_.size()) constants_.resize(expr.index + 1);
  if (!constants_[expr.index]) {
    const std::vector<uint64_t> here = std::exchange(facts_, {});
    constants_[expr.index] = judge(*plan_.declarations[expr.index].body);
    facts_ = here;
  }
  return *constants_[expr.index];
}

/// A record, a list, an alternative or a chain.
Verdict Analyzer::visit_parts(const Expr& expr) {
  Verdict verdict;
  std::vector<Nulls> parts;
  for (const Expr* arg : expr.args) {
    const Verdict part = expr.is(Op::kChain) ? required(expr, *arg) : visit(*arg);
    verdict.risk = first(verdict.risk, part.risk);
    parts.push_back(expr.is(Op::kChain) ? part.nulls.part(0) : part.nulls);
  }
  if (expr.type->is_collection()) {
    Nulls elements;
    for (const Nulls& part : parts) elements = either(elements, part, arena_);
    parts = {elements};
  }
  verdict.nulls = Nulls::of_parts(parts, arena_);
  return verdict;
}

Verdict Analyzer::visit_if(const Expr& expr) {
  const Verdict condition = required(expr, *expr.args[0]);
  const Verdict then = visit_assuming(condition.if_true, *expr.args[1]);
  const Verdict otherwise = visit_assuming(condition.if_false, *expr.args[2]);
  Verdict verdict{first(condition.risk, first(then.risk, otherwise.risk)),
                  either(then.nulls, otherwise.nulls, arena_)};
  // This is what `a?.b` lowers to: if it is present, so are `a` and `a.b`.
  if (expr.args[2]->is(Op::kLiteral) && otherwise.nulls.nullable) {
    verdict.fingerprint = hash_combine(hash_combine(3, condition.fingerprint), then.fingerprint);
    verdict.if_present = join(condition.if_true, presence(then));
  }
  return verdict;
}

Verdict Analyzer::visit_logic(const Expr& expr) {
  const auto going_on = expr.is(Op::kAnd) ? &Verdict::if_true : &Verdict::if_false;
  const Verdict left = required(expr, *expr.args[0]);
  const Excursion excursion(*this);
  assume(left.*going_on);
  const Verdict right = required(expr, *expr.args[1]);
  Verdict verdict{first(left.risk, right.risk)};
  verdict.*going_on = join(left.*going_on, right.*going_on);
  return verdict;
}

Verdict Analyzer::visit_when(const Expr& expr) {
  const auto arms = std::span(expr.args).subspan(1);
  const auto has_arm = [&](size_t index) {
    return std::ranges::count(arms, index, &Expr::index) > 0;
  };
  const bool open = has_arm(kOtherwise);
  const Verdict subject = open ? visit(*expr.args[0]) : required(expr, *expr.args[0]);
  Verdict verdict{subject.risk};
  for (size_t i = 0; !open && verdict.total() && i < expr.args[0]->type->fields.size(); ++i) {
    if (!has_arm(i)) verdict.risk = &expr;
  }
  for (const Expr* arm : arms) {
    if (arm->variable != nullptr) {
      Nulls carried = subject.nulls.part(0);
      if (subject.nulls.declared != nullptr) {
        carried = Nulls::as_declared(arm->variable->type);
      } else if (carried.inside != Nulls::Inside::kNowhere) {
        carried = Nulls::unknown().present().or_null(carried.nullable);
      }
      bind(arm->variable, {.nulls = carried, .fingerprint = fresh()});
    }
    const Verdict result = visit(*arm->args[0]);
    verdict.risk = first(verdict.risk, result.risk);
    verdict.nulls = either(verdict.nulls, result.nulls, arena_);
  }
  return verdict;
}

Verdict Analyzer::visit_call(const Expr& expr) {
  std::vector<Verdict> args;
  const Expr* risk = nullptr;
  for (const Expr* arg : expr.args) {
    args.push_back(visit(*arg));
    risk = first(risk, args.back().risk);
  }
  if (nodes_in_calls_ > kMostNodesInCalls) return {&expr, Nulls::unknown()};
  const Declaration& function = plan_.declarations[expr.index];
  for (size_t i = 0; i < args.size(); ++i) bind(function.parameters[i], args[i]);
  ++calls_;
  Verdict verdict = visit(*function.body);
  --calls_;
  verdict.risk = first(risk, verdict.risk);
  return verdict;
}

Verdict Analyzer::visit_comprehension(const Expr& expr) {
  const Excursion excursion(*this);
  const int around = loops_;
  Verdict verdict;
  for_each_part(expr, around, [&](const Expr& part, int loops) {
    loops_ = loops;
    if (!part.is(Op::kSelect)) {
      verdict.risk = first(verdict.risk, visit_qualifier(part));
      return;
    }
    const Verdict value = visit(*part.args[0]);
    verdict.risk = first(verdict.risk, value.risk);
    verdict.nulls = Nulls::of_collection(value.nulls, arena_);
    for (const Expr* key : std::span(part.args).subspan(1)) {
      verdict.risk = first(verdict.risk, visit(*key->args[0]).risk);
    }
  });
  loops_ = around;
  return verdict;
}

const Expr* Analyzer::visit_qualifier(const Expr& qualifier) {
  if (qualifier.is(Op::kGroup)) return visit_group(qualifier);
  const Expr& operand = *qualifier.args[0];
  if (qualifier.is(Op::kBind)) {
    // Its risk goes to the places that read it.
    bind(qualifier.variable, visit(operand));
    return nullptr;
  }
  const Verdict verdict = required(qualifier, operand);
  if (qualifier.is(Op::kWhere)) {
    assume(verdict.if_true);
  } else {
    bind(qualifier.variable, {.nulls = verdict.nulls.part(0), .fingerprint = fresh()});
  }
  return verdict.risk;
}

const Expr* Analyzer::visit_group(const Expr& group) {
  const Verdict key = visit(*group.args[0]);
  const Expr* risk = key.risk;
  for (const Expr* aggregate : std::span(group.args).subspan(1)) {
    const Verdict value = visit(*aggregate->args[0]);
    const Verdict result = reduced(*aggregate, value.nulls, true);
    risk = first(risk, first(value.risk, result.risk));
    const uint64_t fingerprint = fresh();
    bind(aggregate->variable, {.nulls = result.nulls, .fingerprint = fingerprint});
    facts_.push_back(has_elements(fingerprint));
  }
  bind(group.variable, {.nulls = key.nulls, .fingerprint = fresh()});
  return risk;
}

Verdict Analyzer::reduced(const Expr& expr, const Nulls& element, bool has_elements) {
  switch (static_cast<Reduction>(expr.index)) {
    case Reduction::kCollect: return {.nulls = Nulls::of_collection(element, arena_)};
    case Reduction::kCount: return {};
    case Reduction::kSum: return {element.nullable ? &expr : nullptr};
    default: return {.nulls = element.or_null(!has_elements)};
  }
}

Verdict Analyzer::visit_lookup(const Expr& expr) {
  const Expr& index = *expr.args[0];
  Verdict verdict = required(expr, *index.args[0]);
  bind(index.variable, {.nulls = verdict.nulls.part(0), .fingerprint = fresh()});
  for (size_t i = 1; i < expr.args.size(); ++i) {
    ++loops_;
    verdict.risk = first(verdict.risk, visit(*index.args[i]).risk);
    --loops_;
    verdict.risk = first(verdict.risk, visit(*expr.args[i]).risk);
  }
  return {verdict.risk, verdict.nulls};
}

void Analyzer::bind(const Variable* variable, const Verdict& verdict) {
  if (variable->id >= variables_.size()) variables_.resize(plan_.variable_count());
  variables_[variable->id] = verdict;
}

uint64_t Analyzer::fresh() { return hash_combine(hash_combine(4, 0), ++fresh_count_); }

bool Analyzer::known(uint64_t fact) const {
  return std::ranges::find(facts_, fact) != facts_.end();
}

void Analyzer::assume(const Facts* facts) {
  for (; facts != nullptr && facts_.size() < kMostFacts; facts = facts->more) {
    facts_.push_back(facts->fact);
    assume(facts->others);
  }
}

const Facts* Analyzer::join(const Facts* a, const Facts* b) {
  if (a == nullptr || b == nullptr) return a != nullptr ? a : b;
  return arena_.make<Facts>(uint64_t{0}, a, b);
}

const Facts* Analyzer::presence(const Verdict& verdict) {
  return arena_.make<Facts>(verdict.fingerprint, verdict.if_present);
}

void rewrite_with_analysis(Plan& plan,
                           const std::function<void(Expr&, int loops, Analyzer&)>& rewrite) {
  Analyzer analyzer(plan,
                    {.before = [&](Expr& expr, int loops) { rewrite(expr, loops, analyzer); }});
  analyzer.walk_all();
}

}  // namespace trawl::plan
