#include "semantic/request.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/letter_case.h"
#include "syntax/nearest_name.h"

namespace trawl::semantic {
namespace {

using Kind = Expr::Kind;

constexpr size_t kMostParts = 100'000;
constexpr size_t kMostColumns = 200;
constexpr size_t kMostShifts = 3;
constexpr int64_t kFurthestAgo = 1000;

bool has_measure(const Expr& expr) {
  return expr.has([](const Expr& part) { return part.kind == Kind::kMeasure || part.is_rank(); });
}

bool has_attribute(const Expr& expr) {
  return expr.has([](const Expr& part) { return part.kind == Kind::kColumn; });
}

template <class T>
size_t index_in(std::vector<T>& all, const T& wanted) {
  const size_t index = std::ranges::find(all, wanted) - all.begin();
  if (index == all.size()) all.push_back(wanted);
  return index;
}

std::string with_advice(std::string message, const syntax::NearestName& nearest) {
  return nearest.best().empty() ? message
                                : fmt::format("{}; did you mean {}?", message, nearest.best());
}

class Binder {
 public:
  Binder(const Model& model, const Select& select, const Role& role)
      : model_(model), select_(select), role_(role) {}

  Request bind() && {
    request_ = {.distinct = select_.distinct, .limit = select_.limit, .offset = select_.offset};
    if (select_.from) open_area(*select_.from);
    for (const Select::Item& item : select_.items) add_item(item);
    for (const Expr& key : select_.group_by) add_key(item_or_expression(key));
    for (const Request::Item& item : request_.items) {
      if (!has_measure(item.expr)) add_key(item.expr);
    }
    for (const Request::Item& item : request_.items) add_keys_within(item.expr);
    for (const Expr& condition : select_.conditions) add_condition(resolve(condition));
    for (Expr term : select_.order_by) {
      term.args[0] = item_or_expression(term.args[0]);
      request_.order_by.push_back(std::move(term));
    }
    anchor_shifts();
    name_items();
    return std::move(request_);
  }

 private:
  void open_area(const Expr& name) {
    std::vector<std::string_view> visible;
    for (const SubjectArea& area : model_.areas) {
      if (!area.audience.has(role_)) continue;
      visible.push_back(area.name);
      if (equal_ignoring_case(area.name, name.text)) area_ = &area;
    }
    if (area_ == nullptr) {
      refuse(name, fmt::format("there is no subject area `{}`; there are: {}", name.text,
                               fmt::join(visible, ", ")));
    }
    for (const SubjectArea::Item& item : area_->items) {
      if (item.audience.has(role_)) visible_.push_back(&item);
    }
    const auto filter = role_ ? area_->row_filters.find(*role_) : area_->row_filters.end();
    if (filter != area_->row_filters.end())
      request_.filters.push_back(resolve(moved(filter->second, name.at)));
  }

  /// Mistakes in a part of the model are shown where the request uses it.
  static Expr moved(Expr expr, size_t at) {
    expr.at = at;
    for (Expr& arg : expr.args) arg = moved(std::move(arg), at);
    return expr;
  }

  std::vector<const SubjectArea::Item*> matches(std::string_view name) const {
    std::vector<const SubjectArea::Item*> found;
    for (const SubjectArea::Item* item : visible_) {
      if (name == "*" || equal_ignoring_case(name, item->table + ".*") ||
          equal_ignoring_case(name, item->name) || equal_ignoring_case(name, item->full_name()))
        found.push_back(item);
    }
    const size_t dot = name.find('.');
    if (!found.empty() || dot == name.npos || area_ == nullptr) return found;
    const std::string_view first = name.substr(0, dot);
    const bool is_qualifier = equal_ignoring_case(first, area_->name) ||
                              equal_ignoring_case(first, select_.from_alias) || first == "public";
    return is_qualifier ? matches(name.substr(dot + 1)) : found;
  }

  const SubjectArea::Item& look_up(const Expr& name) const {
    const std::vector<const SubjectArea::Item*> found = matches(name.text);
    if (found.size() == 1) return *found[0];
    if (area_ == nullptr) refuse(name, "name a subject area, as in FROM Network");
    if (!found.empty()) {
      refuse(name, fmt::format("`{}` could be {} or {}", name.text, found[0]->full_name(),
                               found[1]->full_name()));
    }
    syntax::NearestName nearest(name.text);
    for (const SubjectArea::Item* item : visible_) nearest.consider(item->full_name());
    refuse(name,
           with_advice(fmt::format("{} has no column `{}`", area_->name, name.text), nearest));
  }

  Expr column(ColumnId id, size_t at, const std::vector<Shift>& shifts = {}) {
    const Column& column = model_.columns[id];
    if (column.kind == Column::Kind::kDerived) return resolve(moved(column.formula, at), shifts);
    if (column.kind == Column::Kind::kAttribute) return {Kind::kColumn, column.name, {}, at, id};
    const Measure measure{id, {shifts.rbegin(), shifts.rend()}};
    return {Kind::kMeasure, column.name, {}, at, index_in(request_.measures, measure)};
  }

  /// `shifts` are those around it, the outermost first.
  Expr resolve(const Expr& expr, const std::vector<Shift>& shifts = {}) {
    if (++parts_ > kMostParts) refuse(expr, "this request is too complex");
    if (expr.kind == Kind::kName) return column(look_up(expr).column, expr.at, shifts);
    if (expr.kind == Kind::kColumn) return column(expr.index, expr.at, shifts);
    if (expr.calls("ago") || expr.calls("todate")) return shifted(expr, shifts);
    Expr result{expr.kind, expr.text, {}, expr.at};
    for (const Expr& arg : expr.args) result.args.push_back(resolve(arg, shifts));
    const auto* rule = std::ranges::find(kRuleNames, expr.text);
    if (expr.kind != Kind::kCall || rule == std::end(kRuleNames)) return result;
    // Tools write SUM(measure), which says no more than the measure does.
    if (result.args.size() == 1 && result.args[0].kind == Kind::kMeasure) {
      const Rule own = model_.columns[request_.measures[result.args[0].index].column].rule;
      const Rule written = static_cast<Rule>(rule - kRuleNames);
      if (written == (own == Rule::kCount ? Rule::kSum : own)) return result.args[0];
    }
    refuse(expr, "measures aggregate by their own rules; select one, such as Devices.Count");
  }

  Expr shifted(const Expr& call, std::vector<Shift> shifts) {
    const bool is_ago = call.calls("ago");
    const char* usage = is_ago ? "write AGO(measure, Time.Month, 1), up to 1,000 periods back"
                               : "write TODATE(measure, Time.Year), of a year, quarter or month";
    if (call.args.size() != (is_ago ? 3 : 2)) refuse(call, usage);
    const Expr level = resolve(call.args[1]);
    if (level.kind != Kind::kColumn || !model_.is_in_calendar(level.index)) refuse(call, usage);
    const Column& column = model_.columns[level.index];
    const Shift& shift = shifts.emplace_back(column.table, static_cast<Period>(column.level),
                                             is_ago ? whole_number(call.args[2]) : std::nullopt);
    if (is_ago ? !shift.ago || *shift.ago < -kFurthestAgo || *shift.ago > kFurthestAgo
               : shift.period >= kDay)
      refuse(call, usage);
    if (shifts.size() > kMostShifts) refuse(call, "AGO and TODATE nest at most 3 deep");
    Expr result = resolve(call.args[0], shifts);
    if (!has_measure(result) || result.has([](const Expr& part) { return part.is_rank(); }))
      refuse(call, usage);
    return result;
  }

  void add_item(const Select::Item& item) {
    const Expr& expr = item.expr;
    const auto add = [&](std::string name, std::string full_name, Expr value) {
      request_.items.push_back({std::move(name), std::move(value)});
      full_names_.push_back(std::move(full_name));
      if (full_names_.size() > kMostColumns) refuse(expr, "a request has at most 200 columns");
    };
    if (expr.kind == Kind::kName && expr.text.ends_with('*') && !matches(expr.text).empty()) {
      for (const SubjectArea::Item* each : matches(expr.text))
        add(each->full_name(), each->full_name(), column(each->column, expr.at));
    } else if (!item.alias.empty()) {
      add(item.alias, item.alias, resolve(expr));
    } else if (expr.kind == Kind::kName) {
      add(look_up(expr).name, look_up(expr).full_name(), resolve(expr));
    } else {
      const std::string text = to_string(as_presented(expr));
      add(text, text, resolve(expr));
    }
  }

  Expr as_presented(Expr expr) const {
    if (expr.kind == Kind::kName) expr.text = look_up(expr).full_name();
    for (Expr& arg : expr.args) arg = as_presented(std::move(arg));
    return expr;
  }

  void name_items() {
    std::vector<Request::Item>& items = request_.items;
    std::vector<std::string> names;
    for (size_t i = 0; i < items.size(); ++i) {
      const bool is_unique = std::ranges::count(items, items[i].name, &Request::Item::name) == 1;
      std::string name = is_unique ? items[i].name : full_names_[i];
      for (int number = 2; std::ranges::count(names, name) > 0; ++number)
        name = fmt::format("{} ({})", full_names_[i], number);
      names.push_back(std::move(name));
    }
    for (size_t i = 0; i < items.size(); ++i) items[i].name = names[i];
  }

  /// GROUP BY and ORDER BY may give a column's number or alias.
  Expr item_or_expression(const Expr& expr) {
    const std::vector<Request::Item>& items = request_.items;
    if (expr.kind == Kind::kInteger) {
      const int64_t number = whole_number(expr).value_or(0);
      if (number < 1 || number > std::ssize(items)) refuse(expr, "there is no such column");
      return items[number - 1].expr;
    }
    for (const Select::Item& item : select_.items) {
      if (expr.kind == Kind::kName && equal_ignoring_case(item.alias, expr.text))
        return resolve(item.expr);
    }
    const auto is_named = [&](const Request::Item& item) {
      return equal_ignoring_case(item.name, expr.text);
    };
    const bool names_one = expr.kind == Kind::kName && std::ranges::count_if(items, is_named) == 1;
    return names_one ? std::ranges::find_if(items, is_named)->expr : resolve(expr);
  }

  void add_key(const Expr& key) {
    if (has_measure(key)) refuse(key, "a measure cannot be grouped by");
    if (has_attribute(key)) index_in(request_.keys, key);
  }

  void add_keys_within(const Expr& expr) {
    if (std::ranges::count(request_.keys, expr) > 0) return;
    if (expr.kind == Kind::kColumn) add_key(expr);
    for (const Expr& arg : expr.args) add_keys_within(arg);
  }

  void add_condition(Expr condition) {
    const bool ranks = condition.has([](const Expr& part) { return part.is_rank(); });
    const bool is_of_rows = has_attribute(condition) && !has_measure(condition);
    (ranks        ? request_.rank_filters
     : is_of_rows ? request_.filters
                  : request_.having)
        .push_back(std::move(condition));
  }

  /// Shifted measures show only in periods that a plain one has.
  void anchor_shifts() {
    std::vector<Measure>& measures = request_.measures;
    const auto is_shifted = [](const Measure& measure) { return !measure.shifts.empty(); };
    if (!measures.empty() && std::ranges::all_of(measures, is_shifted))
      measures.push_back({measures[0].column});
  }

  const Model& model_;
  const Select& select_;
  const Role& role_;
  const SubjectArea* area_ = nullptr;
  std::vector<const SubjectArea::Item*> visible_;
  std::vector<std::string> full_names_;  ///< For each item, its name if another has the short one.
  size_t parts_ = 0;
  Request request_;
};

}  // namespace

Request bind(const Model& model, const Select& select, const Role& role) {
  return Binder(model, select, role).bind();
}

std::vector<Expr> attributes_in(std::span<const Expr> exprs) {
  std::vector<Expr> attributes;
  for (const Expr& expr : exprs) {
    expr.has([&](const Expr& part) {
      if (part.kind == Kind::kColumn) index_in(attributes, part);
      return false;
    });
  }
  return attributes;
}

}  // namespace trawl::semantic
