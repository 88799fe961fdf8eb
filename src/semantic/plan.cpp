#include "semantic/plan.h"

#include <fmt/format.h>

#include <algorithm>

#include "semantic/files.h"
#include "semantic/source_query.h"
#include "semantic/totals.h"
#include "value/text_form.h"

namespace trawl::semantic {
namespace {

/// NQE sorts null first.
std::string order_by(const Expr& term, const std::string& value) {
  const bool descends = term.calls("desc");
  const bool nulls_first = term.args[1].text == "true";
  std::string key = value + (descends ? " desc" : "");
  if (descends != nulls_first) return key;
  return fmt::format("{}isPresent({}), {}", descends ? "" : "!", value, key);
}

/// Writes the last step, which joins the branches' totals and computes all that comes after.
class Stitcher {
 public:
  Stitcher(const Model& model, const Request& request, const RowTypeOf& row_type_of)
      : model_(model), request_(request), branches_(navigate(model, request)) {
    for (const Branch& branch : branches_) {
      const Totals totals = plan_totals(model, request, branch, row_type_of, plan_);
      declare(fmt::format("totals{}", &branch - branches_.data()), totals.rows);
      require_same_keys(totals, branch);
      measure_types_.insert(totals.measure_types.begin(), totals.measure_types.end());
    }
  }

  Plan finish() && {
    join();
    const std::string result = sorted(computed());
    plan_.steps.push_back(
        {.name = "result",
         .purpose = branches_.size() > 1 ? "the full outer join, and the result" : "the result",
         .text = text_ + result});
    return std::move(plan_);
  }

 private:
  void declare(std::string_view name, std::string_view body) {
    text_ += fmt::format("{} ={};\n", name, body);
  }

  void require_same_keys(const Totals& totals, const Branch& branch) {
    if (key_types_.empty()) key_types_ = totals.key_types;
    const auto [ours, theirs] = std::ranges::mismatch(totals.key_types, key_types_);
    if (ours == totals.key_types.end()) return;
    throw Error(Error::Kind::kUsage,
                fmt::format("{}: {} is of type {} here, but {} at {}", branch.source->place,
                            to_string(request_.keys[theirs - key_types_.begin()]), name_of(*ours),
                            name_of(*theirs), branches_[0].source->place));
  }

  /// The keys of all branches, except that a shifted one adds no period.
  std::string all_keys() {
    if (request_.keys.empty()) return "[{all: true}]";
    std::vector<std::string> period;
    for (size_t i = 0; i < request_.keys.size(); ++i) {
      if (std::ranges::any_of(attributes_in({&request_.keys[i], 1}),
                              [&](const Expr& each) { return model_.is_in_calendar(each.index); }))
        period.push_back(fmt::format("total.key.k{}", i));
    }
    std::vector<std::string> parts;
    std::vector<std::string> periods;
    for (size_t i = 0; i < branches_.size(); ++i) {
      std::string filter;
      if (branches_[i].shifts.empty()) {
        periods.push_back(
            fmt::format("(foreach total in totals{} select {})", i, record_of("k", period)));
      } else {
        filter = fmt::format(" where {} in {}", record_of("k", period), fmt::join(periods, " + "));
      }
      parts.push_back(fmt::format("(foreach total in totals{}{} select total.key)", i, filter));
    }
    return fmt::format("distinct({})", fmt::join(parts, " +\n    "));
  }

  /// Null equals null in NQE, so the groups whose keys are null meet too.
  void join() {
    const bool is_alone = branches_.size() == 1 && !request_.keys.empty();
    std::string text = is_alone ? "\n  foreach part0 in totals0\n  let key = part0.key\n"
                                : "\n  foreach key in " + all_keys() + '\n';
    std::string columns;
    for (size_t i = 0; i < branches_.size(); ++i) {
      if (!is_alone) {
        text += fmt::format(
            "  let part{0} = the(foreach total in totals{0} where total.key == key select total)\n",
            i);
      }
      for (const size_t index : branches_[i].measures) {
        const Rule rule = model_.columns[request_.measures[index].column].rule;
        const bool is_zero_for_none =
            request_.keys.empty() && (rule == Rule::kCount || rule == Rule::kCountDistinct);
        columns += is_zero_for_none
                       ? fmt::format(", m{1}: if isPresent(part{0}) then part{0}.m{1} else {2}", i,
                                     index, measure_types_[index] == TypeKind::kFloat ? "0.0" : "0")
                       : fmt::format(", m{1}: part{0}?.m{1}", i, index);
      }
    }
    declare("joined", fmt::format("{}  select {{key{}}}", text, columns));
    declare("kept",
            fmt::format("\n  foreach row in joined\n{}  select row", where(request_.having)));
  }

  std::string where(std::span<const Expr> conditions) {
    std::string text;
    for (const Expr& condition : conditions)
      text += "  where " + translate_condition(condition, scope_) + '\n';
    return text;
  }

  std::optional<Operand> in_group(const Expr& expr) {
    if (const auto key = std::ranges::find(request_.keys, expr); key != request_.keys.end()) {
      const size_t index = key - request_.keys.begin();
      return Operand::nullable(key_types_[index], fmt::format("row.key.k{}", index));
    }
    if (expr.kind == Expr::Kind::kMeasure)
      return Operand::nullable(measure_types_[expr.index], fmt::format("row.m{}", expr.index));
    if (expr.kind == Expr::Kind::kColumn)
      refuse(expr, fmt::format("{} must be among the columns to be used here", expr.text));
    if (!expr.is_rank()) return std::nullopt;
    const size_t index = std::ranges::find(ranks_, expr) - ranks_.begin();
    if (index == ranks_.size()) add_rank(expr);
    return Operand{TypeKind::kInteger, fmt::format("rank{}(row)", index)};
  }

  /// A row's rank is how far its first equal stands from the start of its partition, once sorted.
  void add_rank(const Expr& rank) {
    std::vector<std::string> within;
    std::vector<std::string> values;
    std::string order;
    for (const Expr& arg : rank.args) {
      if (arg.has([](const Expr& part) { return part.is_rank(); }))
        refuse(arg, "ranks do not nest");
      if (arg.is_order_term())
        order += ", " + order_by(arg, fmt::format("value.v{}", values.size()));
      (arg.is_order_term() ? values : within)
          .push_back(translate(arg.is_order_term() ? arg.args[0] : arg, scope_).value());
    }
    text_ += fmt::format(
        R"(standing{0}(row) = {{within: {1}, value: {2}}};
sorted{0} = foreach row in kept let standing = standing{0}(row)
  select {3}{{standing.within, standing.value}} order by within{4};
places{0} = foreach i in fromTo(0, length(sorted{0}) - 1)
  group i as places by sorted{0}[i] as standing select {{standing, first: min(places)}};
starts{0} = foreach place in places{0}
  group place.first as places by place.standing.within as within select {{within, first: min(places)}};
rank{0}(row) = 1 +
  the(foreach place in places{0} where place.standing == standing{0}(row) select place.first) -
  the(foreach start in starts{0} where start.within == standing{0}(row).within select start.first);
)",
        ranks_.size(), record_of("w", within), record_of("v", values),
        rank.calls("dense_rank") ? "distinct " : "", order);
    ranks_.push_back(rank);
  }

  /// Declares the columns, then what else is sorted by. Returns their expressions.
  std::vector<Expr> computed() {
    std::vector<Expr> exprs;
    exprs.reserve(request_.items.size() + request_.order_by.size());
    for (const Request::Item& item : request_.items) exprs.push_back(item.expr);
    for (const Expr& term : request_.order_by) {
      if (std::ranges::count(exprs, term.args[0]) > 0) continue;
      if (request_.distinct) refuse(term, "with DISTINCT, ORDER BY takes only the columns");
      exprs.push_back(term.args[0]);
    }
    std::vector<std::string> values;
    for (const Expr& expr : exprs) {
      const Operand value = translate(expr, scope_);
      if (values.size() < request_.items.size()) {
        plan_.columns.push_back(
            {request_.items[values.size()].name,
             value.type == TypeKind::kNothing ? TypeKind::kString : value.type});
      }
      values.push_back(value.value());
    }
    const std::string filters = where(request_.rank_filters);
    declare("computed", fmt::format("\n  foreach row in kept\n{}  select {}{}", filters,
                                    request_.distinct ? "distinct " : "", record_of("c", values)));
    return exprs;
  }

  /// What ORDER BY leaves open goes by the keys among the columns.
  std::string sorted(const std::vector<Expr>& exprs) {
    const auto field = [&](const Expr& expr) {
      return fmt::format("row.c{}", std::ranges::find(exprs, expr) - exprs.begin());
    };
    std::vector<std::string> terms;
    std::vector<std::string> columns;
    terms.reserve(request_.order_by.size() + request_.items.size());
    for (const Expr& term : request_.order_by) terms.push_back(order_by(term, field(term.args[0])));
    for (const Request::Item& item : request_.items) {
      columns.push_back(json_string(item.name) + ": " + field(item.expr));
      if (std::ranges::count(request_.keys, item.expr) > 0)
        terms.push_back(fmt::format("!isPresent({0}), {0}", field(item.expr)));
    }
    if (terms.empty()) terms.emplace_back("row");
    declare("page",
            fmt::format(
                "\n  foreach row in computed select row\n  order by {}{}", fmt::join(terms, ", "),
                request_.limit ? fmt::format(" limit {}", *request_.limit + request_.offset) : ""));
    const std::string loop =
        request_.offset == 0
            ? "row in page"
            : fmt::format("i in fromTo({}, length(page) - 1) let row = page[i]", request_.offset);
    return fmt::format("foreach {}\nselect {{{}}}\n", loop, fmt::join(columns, ", "));
  }

  const Model& model_;
  const Request& request_;
  const std::vector<Branch> branches_;
  const Scope scope_ = [this](const Expr& expr) { return in_group(expr); };
  Plan plan_;
  std::string text_ = "import \"@inner\";\n";
  std::vector<TypeKind> key_types_;
  std::map<size_t, TypeKind> measure_types_;
  std::vector<Expr> ranks_;
};

}  // namespace

Plan plan_request(const Model& model, const Select& select, const Role& role,
                  const RowTypeOf& row_type_of) {
  const Request request = bind(model, select, role);
  return Stitcher(model, request, row_type_of).finish();
}

std::string_view step_module() { return built_in_file("steps.nqe"); }

}  // namespace trawl::semantic
