#include "optimizer/fuse_groups.h"

#include "optimizer/producers.h"
#include "plan/analysis.h"
#include "plan/build.h"

namespace trawl::optimizer {
namespace {

using plan::Reduction;

bool is_aggregation(const Expr& call) {
  return call.calls("length") || call.calls("isEmpty") || call.calls("min") || call.calls("max") ||
         call.calls("any") || call.calls("all") ||
         (call.calls("sum") && call.type->is(TypeKind::kInteger));
}

bool is_filter_or_let(const Expr* part) { return part->is(Op::kWhere) || part->is(Op::kBind); }

/// Rewrites the readers of one group's members.
class GroupFuser {
 public:
  GroupFuser(Expr& comprehension, size_t position, plan::Analyzer& analyzer, PassContext& context)
      : context_(context),
        plan_(context.plan),
        analyzer_(analyzer),
        group_(*comprehension.args[position]),
        members_(group_.args[1]->variable),
        outer_(plan::free_variables(comprehension)),
        member_(plan_.variable("member", group_.args[1]->args[0]->type)) {}

  void visit(Expr& expr) {
    if (is_aggregation(expr) && reads_members(plain_collection(*expr.args[0])) && is_total(expr)) {
      context_.fired(expr, "{} is computed as the members of each group arrive", expr);
      fuse(expr);
      return;
    }
    kept_ = kept_ || is_members(expr);
    for (Expr* arg : expr.args) visit(*arg);
  }

  /// Returns the `let` to put before the group, if its aggregates need one.
  Expr* finish() {
    Expr* collect = group_.args[1];
    if (!kept_) group_.args.erase(group_.args.begin() + 1);
    if (!fused_) return nullptr;
    plan::Builder build(plan_, group_.place);
    Expr* value = std::exchange(collect->args[0], build.use(member_));
    if (!plan::is_path(*value)) return build.binding(Op::kBind, member_, value);
    plan::substitute(plan_, group_, member_, *value);
    return nullptr;
  }

 private:
  bool is_members(const Expr& expr) const {
    return expr.is(Op::kVariable) && expr.variable == members_;
  }

  /// Whether `list` is the members, or takes each on its own to at most one element.
  bool reads_members(const Expr& list) const {
    if (!list.is(Op::kComprehension)) return is_members(list);
    const std::span<Expr* const> rest(list.args.begin() + 1, list.args.end());
    const auto outer = [&](const Variable* v) {
      return v == members_ || std::ranges::count(outer_, v) > 0;
    };
    return list.args[0]->is(Op::kForeach) && is_members(plain_collection(*list.args[0]->args[0])) &&
           !plan::is_distinct(list) && !plan::is_sorted(list) &&
           std::ranges::all_of(rest.first(rest.size() - 1), is_filter_or_let) &&
           std::ranges::none_of(rest,
                                [&](const Expr* part) { return plan::reads(*part, members_); }) &&
           std::ranges::all_of(plan::free_variables(list), outer);
  }

  bool is_total(const Expr& call) {
    // No value can stand in for a member that `min` passes over, since null would win.
    const Expr& list = plain_collection(*call.args[0]);
    if (call.calls("min") && std::ranges::count(list.args, Op::kWhere, &Expr::op) > 0) return false;
    const plan::Verdict verdict = analyzer_.judge(call);
    if (!verdict.total() && context_.explaining()) {
      context_.declined(call,
                        "the members are kept: {}; guard it with `isPresent` before the `group`",
                        plan::describe_risk(plan_, *verdict.risk));
    }
    return verdict.total();
  }

  void fuse(Expr& call) {
    plan::Builder build(plan_, call.place);
    const Expr& list = plain_collection(*call.args[0]);
    const bool direct = !list.is(Op::kComprehension);
    Expr* value = direct ? build.use(member_) : plan::select_of(list).args[0];
    Reduction reduction =
        call.calls("min") || call.calls("all") ? Reduction::kMin : Reduction::kMax;
    Expr* passed_over = plan_.literal(value->type, kNull, call.place);
    TypeRef type = call.type;
    if (call.calls("any") || call.calls("all")) {
      value = build.compare("==", value, build.boolean(true));
      passed_over = build.boolean(call.calls("all"));
    } else if (!call.calls("min") && !call.calls("max")) {
      const bool counts = !call.calls("sum");
      reduction = counts && direct ? Reduction::kCount : Reduction::kSum;
      if (counts && !direct) value = build.integer(1);
      passed_over = build.integer(0);
      type = scalar_type(TypeKind::kInteger);
    }
    if (!direct) value = for_one_member(list, value, *passed_over);

    const Variable* result =
        plan_.variable(fmt::format("{}_{}", call.builtin->name(), members_->name), type);
    group_.args.push_back(build.binding(Op::kAggregate, result, value));
    group_.args.back()->index = static_cast<uint32_t>(reduction);
    fused_ = true;
    plan::become(call, call.calls("isEmpty")
                           ? build.compare("==", build.use(result), build.integer(0))
                           : build.use(result));
  }

  /// The qualifiers of `list` as one expression, which gives `value` or else `passed_over`.
  Expr* for_one_member(const Expr& list, Expr* value, const Expr& passed_over) {
    plan::Builder build(plan_, list.place);
    for (size_t i = list.args.size() - 1; i-- > 1;) {
      const Expr& part = *list.args[i];
      value = part.is(Op::kBind) ? build.let(part.variable, part.args[0], value)
                                 : build.choose(part.args[0], value, plan_.make(passed_over));
    }
    plan::substitute(plan_, *value, list.args[0]->variable, *build.use(member_));
    return value;
  }

  PassContext& context_;
  Plan& plan_;
  plan::Analyzer& analyzer_;
  Expr& group_;
  const Variable* members_;
  const std::vector<const Variable*> outer_;
  const Variable* member_;
  bool kept_ = false;
  bool fused_ = false;
};

void fuse_in(Expr& comprehension, plan::Analyzer& analyzer, PassContext& context) {
  std::vector<Expr*>& parts = comprehension.args;
  if (std::ranges::count(parts, Op::kGroup, &Expr::op) == 0) return;
  const plan::Analyzer::Excursion excursion(analyzer);
  for (size_t i = 0; i + 1 < parts.size(); ++i) {
    analyzer.enter(*parts[i]);
    // Only a group as it was written has just the list of its members.
    if (!parts[i]->is(Op::kGroup) || parts[i]->args.size() != 2 || parts[i]->args[1]->index != 0)
      continue;
    GroupFuser fuser(comprehension, i, analyzer, context);
    for (Expr* later : std::span(parts).subspan(i + 1)) fuser.visit(*later);
    if (Expr* let = fuser.finish()) {
      analyzer.enter(*let);
      parts.insert(parts.begin() + static_cast<ptrdiff_t>(i++), let);
    }
    analyzer.enter(*parts[i]);
  }
}

}  // namespace

void fuse_groups(PassContext& context) {
  if (!plan::contains(context.plan, Op::kGroup)) return;
  plan::rewrite_with_analysis(context.plan,
                              [&](Expr& expr, int /*loops*/, plan::Analyzer& analyzer) {
                                if (expr.is(Op::kComprehension)) fuse_in(expr, analyzer, context);
                              });
}

}  // namespace trawl::optimizer
