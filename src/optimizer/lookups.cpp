#include "optimizer/lookups.h"

#include "optimizer/join_search.h"
#include "optimizer/producers.h"
#include "optimizer/qualifiers.h"
#include "plan/build.h"

namespace trawl::optimizer {
namespace {

/// Builds the qualifiers that take the place of a join.
class JoinBuilder {
 public:
  JoinBuilder(Plan& plan, const Join& join)
      : plan_(plan), join_(join), first_(*join.indexed[0]), build_(plan, first_.place) {
    for (const Expr* part : join.indexed) {
      if (part->is(Op::kForeach)) loops_.push_back(part->variable);
    }
  }

  std::vector<Expr*> run() {
    Expr* source = indexed_source();
    const TypeRef type = loops_.size() == 1 ? first_.variable->type : source->type->element;
    const Variable* element =
        plan_.variable(loops_.size() == 1 ? first_.variable->name : "match", type);
    Expr* index =
        build_.node(Op::kIndex, source->type, {source}, static_cast<uint32_t>(join_.keys[0].kind));
    index->variable = element;
    Expr* lookup =
        build_.node(Op::kLookup, source->type, {index}, join_.narrowing ? plan::kNarrowing : 0);
    for (const Key& key : join_.keys) {
      index->args.push_back(in_terms_of(element, *key.of_element));
      lookup->args.push_back(plan::Copier(plan_).copy(*key.value));
    }

    const Variable* match = loops_.size() == 1 ? first_.variable : plan_.variable("match", type);
    std::vector<Expr*> parts = {build_.binding(Op::kForeach, match, lookup)};
    if (source == first_.args[0] && first_.args.size() > 1)
      parts[0]->args.push_back(first_.args[1]);
    for (size_t i = 0; loops_.size() > 1 && i < loops_.size(); ++i) {
      parts.push_back(build_.binding(Op::kBind, loops_[i], build_.field(build_.use(match), i)));
    }
    // The index holds no `let`s, since they are to be evaluated only if they are read.
    std::ranges::copy_if(join_.indexed, std::back_inserter(parts),
                         [](const Expr* part) { return part->is(Op::kBind); });
    parts.insert(parts.end(), join_.rest.begin(), join_.rest.end());
    return parts;
  }

 private:
  /// A list of the elements of the one loop, or of a record of those of all the loops.
  Expr* indexed_source() {
    const auto is_let = [](const Expr* part) { return part->is(Op::kBind); };
    if (std::all_of(join_.indexed.begin() + 1, join_.indexed.end(), is_let)) return first_.args[0];
    plan::Copier copier(plan_);
    std::vector<Expr*> parts;
    parts.reserve(join_.indexed.size());
    for (const Expr* part : join_.indexed) parts.push_back(copier.copy(*part));
    std::vector<Field> fields;
    std::vector<Expr*> values;
    for (const Variable* variable : loops_) {
      const bool taken = std::ranges::count(fields, variable->name, &Field::name) > 0;
      fields.push_back(
          {taken ? fmt::format("{} {}", variable->name, fields.size()) : variable->name,
           variable->type});
      values.push_back(build_.use(copier.rename(variable)));
    }
    return build_.comprehension(std::move(parts),
                                values.size() == 1
                                    ? values[0]
                                    : build_.node(Op::kRecord, plan_.types.record(fields), values));
  }

  Expr* in_terms_of(const Variable* element, Expr& key) {
    Expr* whole = &key;
    for (size_t i = join_.indexed.size(); i-- > 0;) {
      const Expr& part = *join_.indexed[i];
      if (part.is(Op::kBind) && plan::reads(*whole, part.variable)) {
        whole = build_.let(part.variable, part.args[0], whole);
      }
    }
    plan::Copier copier(plan_);
    for (size_t i = 0; i < loops_.size(); ++i) {
      Expr* value = build_.use(element);
      copier.replace(loops_[i], loops_.size() == 1 ? value : build_.field(value, i));
    }
    return copier.copy(*whole);
  }

  Plan& plan_;
  const Join& join_;
  const Expr& first_;
  plan::Builder build_;
  std::vector<const Variable*> loops_;
};

class LookupMaker {
 public:
  explicit LookupMaker(PassContext& context)
      : context_(context), plan_(context.plan), scopes_(plan_) {}

  void visit(Expr& expr, int loops, plan::Analyzer& analyzer) {
    if (expr.is(Op::kComprehension)) visit_comprehension(expr, loops, analyzer);
    if (expr.calls("in") && expr.args[1]->type->is_collection()) visit_membership(expr, loops);
  }

 private:
  void visit_comprehension(Expr& comprehension, int loops, plan::Analyzer& analyzer) {
    split_conjunctions(plan_, comprehension);
    std::vector<Expr*>& parts = comprehension.args;
    const plan::Analyzer::Excursion excursion(analyzer);
    const auto is_where = [](const Expr* part) { return part->is(Op::kWhere); };
    for (size_t i = 0; std::ranges::any_of(std::span(parts).subspan(i), is_where); ++i) {
      if (parts[i]->is(Op::kForeach) && join_at(parts, i, analyzer))
        scopes_.add(comprehension, loops);
      analyzer.enter(*parts[i]);
    }
  }

  bool join_at(std::vector<Expr*>& parts, size_t position, plan::Analyzer& analyzer) {
    const Expr& loop = *parts[position];
    const Expr& source = *loop.args[0];
    const int around = scopes_.level(loop.variable) - 1;
    const Join join =
        find_join(std::span(parts).subspan(position), around, scopes_, analyzer, context_);
    if (join.keys.empty()) return false;
    const Expr& test = *join.keys[0].where->args[0];
    const bool in_data_model =
        plan::is_path(source) && analyzer.judge(source).nulls.declared != nullptr;
    if (!in_data_model && scopes_.level(source) >= around) {
      context_.declined(
          test, "no lookup: {} is used once, so an index would cost more than it saves", source);
      return false;
    }
    // A range is never built, but its index would be.
    if (plan::is_number_range(source)) return false;
    context_.fired(test, "{} looks up in {}", test, source);
    const std::vector<Expr*> replacement = JoinBuilder(plan_, join).run();
    const auto first = parts.begin() + static_cast<ptrdiff_t>(position);
    parts.insert(parts.erase(first, first + static_cast<ptrdiff_t>(join.size())),
                 replacement.begin(), replacement.end());
    return true;
  }

  void visit_membership(Expr& call, int loops) {
    Expr* list = call.args[1];
    if (scopes_.level(*list) >= scopes_.level(*call.args[0]) || is_short(*list)) return;
    context_.fired(call, "{} looks up in {}", call, *list);
    plan::Builder build(plan_, call.place);
    const Variable* element = plan_.variable("element", call.args[0]->type);
    Expr* index = build.node(Op::kIndex, list->type, {list, build.use(element)});
    index->variable = element;
    plan::become(
        call,
        build.negate(build.is_empty(build.node(Op::kLookup, list->type, {index, call.args[0]}))));
    scopes_.add(call, loops);
  }

  /// Searching such a list is quicker than hashing.
  bool is_short(const Expr& list) const {
    if (list.is(Op::kConstant)) return is_short(*plan_.declarations[list.index].body);
    if (list.is(Op::kList)) return std::ssize(list.args) <= plan::kFew;
    return list.is(Op::kLiteral) && plan_.rely_on(list, plan::Trait::kShort);
  }

  PassContext& context_;
  Plan& plan_;
  plan::Scopes scopes_;
};

}  // namespace

void lookups(PassContext& context) {
  const auto may_be_key = [](const Expr& expr) { return expr.calls("==") || expr.calls("in"); };
  if (!plan::any_node(context.plan, may_be_key)) return;
  LookupMaker maker(context);
  plan::rewrite_with_analysis(context.plan, std::bind_front(&LookupMaker::visit, &maker));
}

}  // namespace trawl::optimizer
