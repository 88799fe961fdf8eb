#include "semantic/totals.h"

#include <fmt/format.h>

#include <algorithm>

#include "semantic/calendar.h"
#include "semantic/source_query.h"

namespace trawl::semantic {
namespace {

using enum TypeKind;

class BranchPlanner {
 public:
  BranchPlanner(const Model& model, const Request& request, const Branch& branch,
                const RowTypeOf& row_type_of, Plan& plan)
      : model_(model),
        request_(request),
        branch_(branch),
        source_(*branch.source),
        row_type_of_(row_type_of),
        plan_(plan),
        query_(model, source_, row_type_of) {}

  Totals plan() {
    for (const Shift& shift : branch_.shifts) moment(shift.calendar);
    std::string filters;
    for (const Expr& filter : request_.filters) {
      if (is_at_source(filter)) {
        query_.add_filter(
            translate_condition(filter, scope([&](ColumnId id) { return query_.column(id); })));
      } else {
        filters += "  where " + translate_condition(filter, after_source()) + '\n';
      }
    }
    Totals totals;
    std::vector<std::string> keys;
    for (const Expr& key : request_.keys) {
      const Operand value = translate(key, after_source());
      keys.push_back(value.value());
      totals.key_types.push_back(value.type == kNothing ? kString : value.type);
    }
    is_final_at_source_ = filters.empty() && branch_.shifts.empty() &&
                          std::ranges::all_of(request_.keys, [&](const Expr& key) {
                            return key.kind == Expr::Kind::kColumn && is_at_source(key);
                          });
    std::string columns;
    for (const size_t index : branch_.measures) {
      const Operand total = roll_up(request_.measures[index].column);
      columns += fmt::format(",\n          m{}: {}", index, total.text);
      totals.measure_types[index] = total.type;
    }
    Step step = query_.aggregation(purpose());
    step.periods = periods_;
    totals.rows = fmt::format(
        "\n  foreach row in {}\n{}{}  group row as rows by {} as key\n  select {{key{}}}",
        rows_of(add_step(std::move(step))), qualifiers_, filters, record_of("k", keys), columns);
    return totals;
  }

 private:
  size_t add_step(Step step) {
    const size_t index =
        std::ranges::find_if(plan_.steps,
                             [&](const Step& other) {
                               return other.text == step.text && other.periods == step.periods;
                             }) -
        plan_.steps.begin();
    step.name = fmt::format("step{}", index + 1);
    if (index == plan_.steps.size()) plan_.steps.push_back(std::move(step));
    return index;
  }

  std::string rows_of(size_t step) const { return rows_of_extension(plan_.steps[step].name); }

  std::string purpose() const {
    std::vector<std::string_view> names;
    names.reserve(branch_.measures.size());
    for (const size_t index : branch_.measures)
      names.push_back(model_.columns[request_.measures[index].column].name);
    return names.empty() ? "the members" : fmt::to_string(fmt::join(names, ", "));
  }

  bool is_at_source(const Expr& expr) const {
    return std::ranges::all_of(attributes_in({&expr, 1}), [&](const Expr& each) {
      return source_.columns.contains(each.index) && !model_.is_in_calendar(each.index);
    });
  }

  // Attributes.

  static Scope scope(std::function<Operand(ColumnId)> column) {
    return [column = std::move(column)](const Expr& expr) {
      return expr.kind == Expr::Kind::kColumn ? std::optional(column(expr.index)) : std::nullopt;
    };
  }

  Scope after_source() {
    return scope([this](ColumnId id) {
      if (!attributes_.contains(id)) attributes_[id] = attribute(id);
      return attributes_[id];
    });
  }

  Operand attribute(ColumnId id) {
    const Column& column = model_.columns[id];
    if (model_.is_in_calendar(id))
      return moment(column.table).column(static_cast<Period>(column.level));
    const Path path = *find_path(model_, source_, id);
    Operand key = query_.add_key(query_.column(*path.through));
    if (path.lookup == nullptr) return key;
    const SourceQuery dimension(model_, *path.lookup, row_type_of_);
    if (const TypeKind other = dimension.column(*path.through).type; other != key.type) {
      throw Error(Error::Kind::kUsage,
                  fmt::format("{}: {} is of type {} here, but {} at {}", source_.place,
                              model_.columns[*path.through].name, name_of(key.type), name_of(other),
                              path.lookup->place));
    }
    const std::string name = fmt::format("found{}", id);
    qualifiers_ += fmt::format(
        "  let {} = the(foreach entry in {} where entry.key == {} select entry.value)\n", name,
        rows_of(add_step(dimension.lookup(*path.through, id))), key.text);
    return Operand::nullable(dimension.column(id).type, name);
  }

  // Time.

  const Moment& moment(size_t calendar) {
    if (moments_.contains(calendar)) return moments_[calendar];
    std::vector<Shift> shifts = branch_.shifts;
    std::erase_if(shifts, [&](const Shift& shift) { return shift.calendar != calendar; });
    if (source_.history == calendar) return moments_[calendar] = snapshot_moment(shifts);
    const ColumnId year = model_.tables[calendar].levels[kYear].key;
    const ColumnId finest = *find_path(model_, source_, year)->through;
    Operand day = day_of(query_.add_key(query_.column(finest)),
                         static_cast<Period>(model_.columns[finest].level), {});
    if (!shifts.empty()) {
      day = shift_day(day, working_period(model_, request_, calendar, shifts), shifts,
                      fmt::format("day{}", calendar), qualifiers_);
    }
    return moments_[calendar] = {day};
  }

  /// The keys or filters that are about the time of snapshots.
  std::vector<Expr> about_history(std::span<const Expr> exprs) const {
    std::vector<Expr> found;
    for (const Expr& expr : exprs) {
      const std::vector<Expr> attributes = attributes_in({&expr, 1});
      const auto count = std::ranges::count_if(attributes, [&](const Expr& each) {
        return model_.columns[each.index].table == source_.history;
      });
      if (count > 0 && count < std::ssize(attributes))
        refuse(expr, "the time of snapshots cannot be mixed with other columns in one expression");
      if (count > 0) found.push_back(expr);
    }
    return found;
  }

  /// A snapshot is a state, so a period has the measures of its last one, not the sum of all.
  Moment snapshot_moment(std::span<const Shift> shifts) {
    const std::string snapshots = rows_of_extension(kSnapshotsInput);
    std::string text = "import \"@inner\";\nforeach taken in " + snapshots + '\n';
    Moment seen{{kDate, "taken.day"}, {kString, "taken.name"}};
    int64_t ago = 0;
    for (const Shift& shift : shifts) {
      if (!shift.ago)
        throw Mistake("what snapshots hold is a state, which TODATE cannot add up", 0);
      ago += *shift.ago;
    }
    const Period working =
        shifts.empty() ? kSnapshot : working_period(model_, request_, *source_.history, shifts);
    if (working != kSnapshot) {
      seen.day = shift_day(seen.day, working, shifts, "day", text);
    } else if (ago != 0) {
      text += fmt::format("foreach later in {}\nwhere later.snapshot == taken.snapshot + {}\n",
                          snapshots, ago);
      seen = {{kDate, "later.day"}, {kString, "later.name"}};
    }
    const Scope columns = scope(
        [&](ColumnId id) { return seen.column(static_cast<Period>(model_.columns[id].level)); });
    for (const Expr& filter : about_history(request_.filters))
      text += "where " + translate_condition(filter, columns) + '\n';
    std::vector<std::string> keys;
    for (const Expr& key : about_history(request_.keys))
      keys.push_back(translate(key, columns).value());
    // Records compare by their fields in the order of their names.
    text += fmt::format(
        "group {{at: taken.snapshot, day: {}, name: {}}} as moments by {} as key\n"
        "let last = max(moments)\nselect {{snapshot: last.at, last.day, last.name}}\n",
        seen.day.text, seen.snapshot.text, record_of("k", keys));
    periods_ = add_step({.purpose = "the last snapshot of each period", .text = text});
    qualifiers_ += fmt::format("  foreach period in {}\n  where period.snapshot == row.snapshot\n",
                               rows_of(*periods_));
    return {{kDate, "period.day"}, {kString, "period.name"}};
  }

  // Measures.

  static std::string over_rows(std::string_view function, const std::string& field) {
    return fmt::format("{0}(foreach row in rows where isPresent({1}) select {1})", function, field);
  }

  /// Aggregates at the source, and then again over the rows of that step.
  std::string in_two_stages(std::string_view first, std::string_view second, const Operand& value) {
    return over_rows(second, query_.add_aggregate(first, value));
  }

  Operand roll_up(ColumnId measure) {
    const Operand value = query_.column(measure);
    Rule rule = model_.columns[measure].rule;
    if (is_summary(model_, source_, measure)) {
      if (rule == Rule::kCount) return {value.type, in_two_stages("sum", "sum", value)};
      // The navigator takes these from a summary only if each group has one row there.
      if (rule == Rule::kAverage || rule == Rule::kCountDistinct) rule = Rule::kMax;
    }
    switch (rule) {
      case Rule::kCount: return {kInteger, in_two_stages("length", "sum", value)};
      case Rule::kMin: return {value.type, in_two_stages("min", "min", value)};
      case Rule::kMax: return {value.type, in_two_stages("max", "max", value)};
      case Rule::kCountDistinct:
        if (is_final_at_source_)
          return {kInteger, over_rows("sum", query_.add_aggregate("length", value, true))};
        return {kInteger, "length(" + over_rows("distinct", query_.add_key(value).text) + ')'};
      default: break;
    }
    const std::string count = in_two_stages("length", "sum", value);
    const std::string sum = in_two_stages("sum", "sum", value);
    const Operand total{rule == Rule::kSum ? value.type : kFloat,
                        rule == Rule::kSum ? sum : fmt::format("float({}) / {}", sum, count),
                        {count + " > 0"}};
    return {total.type, total.value()};
  }

  const Model& model_;
  const Request& request_;
  const Branch& branch_;
  const Source& source_;
  const RowTypeOf& row_type_of_;
  Plan& plan_;
  SourceQuery query_;
  std::string qualifiers_;  ///< Between the loop over the source's groups and the filters.
  std::map<ColumnId, Operand> attributes_;
  std::map<size_t, Moment> moments_;  ///< By calendar.
  std::optional<size_t> periods_;
  bool is_final_at_source_ = false;  ///< Whether the source's groups are those of the request.
};

}  // namespace

Totals plan_totals(const Model& model, const Request& request, const Branch& branch,
                   const RowTypeOf& row_type_of, Plan& plan) {
  return BranchPlanner(model, request, branch, row_type_of, plan).plan();
}

}  // namespace trawl::semantic
