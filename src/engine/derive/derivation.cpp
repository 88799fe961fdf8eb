#include "engine/derive/derivation.h"

#include <unordered_set>

#include "engine/derive/expander.h"
#include "engine/derive/match.h"
#include "engine/derive/measure.h"
#include "plan/build.h"
#include "plan/walk.h"

namespace trawl::engine {
namespace {

using plan::Expr;
using plan::Op;
using plan::Variable;

/// Writes a narrow query over the rows of a wide one:
///
///   foreach row in fromTo(0, last) <the rest of the query, with column[row] for what is cached>
///
/// Throws Underivable if it needs what the rows do not have.
class Rewriter {
 public:
  Rewriter(const Outline& narrow, const Outline& wide, const output::Table& rows, Match match,
           plan::Plan& plan)
      : narrow_(narrow),
        wide_(wide),
        rows_(rows),
        match_(std::move(match)),
        plan_(plan),
        build_(plan, narrow.place),
        row_(plan.variable("row", scalar_type(TypeKind::kInteger))),
        expander_(plan, {}, [this](const Expr& expr) { return from_cache(expr); }),
        literals_(wide.columns.size()) {}

  Expr* over_bindings() {
    cached_ = wide_.columns;
    add_rest();
    return finish(narrow_.stretches[match_.stretch].group);
  }

  Expr* over_groups() {
    const Expr& finer = *wide_.stretches[0].group;
    Expander by_key(scratch_);
    by_key.replace(finer.variable, finer.args[0]);
    for (const Expr* column : wide_.columns) {
      cached_.push_back(by_key.expand(*column));
      measures_.push_back(Measure::of(*column, finer, scratch_));
    }
    add_rest();

    // The members of a coarser group are the numbers of its rows.
    coarser_ = narrow_.stretches[0].group;
    member_rows_ = plan_.variable("rows", plan_.types.bag(row_->type));
    Expr numbers = *coarser_->args[1];
    numbers.args = {build_.use(row_)};
    Expr by_rows = *coarser_;
    by_rows.args = {by_rows.args[0]};
    Expr* group = expander_.expand(by_rows);
    numbers.variable = member_rows_;
    group->args.push_back(plan_.make(numbers));
    parts_.push_back(group);
    gone_.insert(coarser_->args[1]->variable);
    cached_.clear();
    return finish(nullptr);
  }

 private:
  /// The loop over the rows, and what is left of the stretch that they lead into.
  void add_rest() {
    for (size_t i = 0; i <= match_.stretch; ++i) {
      const Outline::Stretch& stretch = narrow_.stretches[i];
      for (size_t k = 0; k < wide_.stretches[i].loops.size(); ++k)
        gone_.insert(stretch.loops[k]->variable);
      if (i < match_.stretch)
        gone_.insert({stretch.group->variable, stretch.group->args[1]->variable});
    }
    const auto last = static_cast<int64_t>(rows_.size()) - 1;
    Expr* numbers = call(plan::builtin_named("fromTo", {"Integer", "Integer"}),
                         plan_.types.list(row_->type), {build_.integer(0), build_.integer(last)});
    parts_.push_back(build_.binding(Op::kForeach, row_, numbers));
    for (const Expr* qualifier : match_.rest) add(qualifier);
  }

  /// Adds a group, if there is one, and all that comes after.
  Expr* finish(const Expr* group) {
    add(group);
    for (const Outline::Stretch& stretch :
         std::span(narrow_.stretches).subspan(match_.stretch + 1)) {
      // A group ends the scope of the row.
      cached_.clear();
      for (const Expr* qualifier : stretch.qualifiers) add(qualifier);
      add(stretch.group);
    }
    Expr* record = build_.node(Op::kRecord, narrow_.type->element, {});
    for (const Expr* column : narrow_.columns) record->args.push_back(expander_.expand(*column));
    Expr* select = build_.node(Op::kSelect, nullptr, {record}, narrow_.distinct ? 1 : 0);
    for (const Expr* key : narrow_.sort_keys) select->args.push_back(expander_.expand(*key));
    parts_.push_back(select);
    Expr* query = build_.node(Op::kComprehension, narrow_.type, std::move(parts_));
    if (narrow_.limit == nullptr) return query;
    cached_.clear();
    return build_.node(Op::kLimit, narrow_.type, {query, expander_.expand(*narrow_.limit)});
  }

  void add(const Expr* qualifier) {
    if (qualifier != nullptr) parts_.push_back(expander_.expand(*qualifier));
  }

  /// Null if the node is to be computed from its operands.
  Expr* from_cache(const Expr& expr) {
    if (expr.type == nullptr || expr.is(Op::kLiteral)) return nullptr;
    for (size_t i = 0; i < cached_.size(); ++i) {
      if (match_.likeness.same(expr, *cached_[i])) return cell(i, row_);
    }
    if (Expr* rolled = coarser_ != nullptr ? rolled_up(expr) : nullptr) return rolled;
    // A cached record is a copy, which does not know where it is stored.
    if (expr.calls("sourceConfigText") || expr.calls("metadata")) throw Underivable{};
    if (expr.is(Op::kVariable) && gone_.contains(expr.variable)) throw Underivable{};
    return nullptr;
  }

  Expr* rolled_up(const Expr& expr) {
    const std::optional<Measure> wanted = Measure::of(expr, *coarser_, scratch_);
    for (size_t i = 0; wanted && i < measures_.size(); ++i) {
      if (!measures_[i] || !wanted->same_as(*measures_[i], match_.likeness)) continue;
      const Variable* member = plan_.variable("member", row_->type);
      Expr* loop = build_.binding(Op::kForeach, member, build_.use(member_rows_));
      return call(wanted->roll_up(), expr.type, {build_.comprehension({loop}, cell(i, member))});
    }
    return nullptr;
  }

  Expr* cell(size_t column, const Variable* row) {
    const TypeRef type = rows_.fields()[column].type;
    // A matcher lasts only as long as the plan that made it.
    for (const TypeKind kind : {TypeKind::kRegex, TypeKind::kPattern, TypeKind::kPatternBlocks}) {
      if (mentions(type, kind)) throw Underivable{};
    }
    Expr*& literal = literals_[column];
    if (literal == nullptr) {
      literal = plan_.literal(plan_.types.list(type),
                              make_list(plan_.arena(), rows_.column(column)), narrow_.place);
      plan_.slots.back().opaque = true;
    }
    return call(plan::builtin_named("[]", {"List", "Integer"}), type,
                {plan_.make(*literal), build_.use(row)});
  }

  Expr* call(const builtins::Builtin& builtin, TypeRef type, std::vector<Expr*> arguments) {
    Expr* made = build_.node(Op::kBuiltin, type, std::move(arguments));
    made->builtin = &builtin;
    return made;
  }

  const Outline& narrow_;
  const Outline& wide_;
  const output::Table& rows_;
  Match match_;
  plan::Plan& plan_;
  plan::Builder build_;
  const Variable* row_;
  Expander expander_;
  std::vector<Expr*> parts_;
  std::vector<Expr*> literals_;  ///< For each column, once it has been read.

  /// What each column holds, in the wide query's terms. Empty where the row is out of scope.
  std::vector<const Expr*> cached_;
  /// The variables that only the cached columns can stand in for.
  std::unordered_set<const Variable*> gone_;

  // For a coarser grouping.
  plan::Plan scratch_;
  std::vector<std::optional<Measure>> measures_;  ///< For each column.
  const Expr* coarser_ = nullptr;
  const Variable* member_rows_ = nullptr;
};

struct Strategy {
  std::optional<Match> (*match)(const Outlined& narrow, const Outlined& wide);
  Expr* (Rewriter::*rewrite)();
};

constexpr Strategy kStrategies[] = {{match_bindings, &Rewriter::over_bindings},
                                    {match_groups, &Rewriter::over_groups}};

}  // namespace

bool can_serve_others(const Query& query) {
  return query.outline() != nullptr && query.outline()->limit == nullptr;
}

std::unique_ptr<plan::Plan> derive(const std::shared_ptr<const Query>& narrow, const Query& wide,
                                   const output::Table& rows) {
  if (narrow->outline() == nullptr || !can_serve_others(wide)) return nullptr;
  for (const Strategy& strategy : kStrategies) {
    std::optional<Match> match =
        strategy.match({*narrow->outline(), narrow->plan()}, {*wide.outline(), wide.plan()});
    if (!match) continue;
    auto plan =
        std::make_unique<plan::Plan>(std::shared_ptr<const plan::Plan>(narrow, &narrow->plan()));
    plan->declarations.clear();
    try {
      Rewriter rewriter(*narrow->outline(), *wide.outline(), rows, std::move(*match), *plan);
      plan->main = (rewriter.*strategy.rewrite)();
    } catch (const Underivable&) {
      continue;
    }
    optimizer::optimize(*plan, {});
    return plan;
  }
  return nullptr;
}

}  // namespace trawl::engine
