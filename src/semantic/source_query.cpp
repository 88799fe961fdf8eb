#include "semantic/source_query.h"

#include <fmt/format.h>

#include <algorithm>

#include "base/letter_case.h"
#include "semantic/calendar.h"

namespace trawl::semantic {
namespace {

size_t place_in(std::vector<std::string>& all, std::string wanted) {
  const size_t index = std::ranges::find(all, wanted) - all.begin();
  if (index == all.size()) all.push_back(std::move(wanted));
  return index;
}

}  // namespace

SourceQuery::SourceQuery(const Model& model, const Source& source, const RowTypeOf& row_type_of)
    : model_(model), source_(source), row_type_(row_type_of(model.physical[source.table])) {
  if (!source.filter) return;
  const auto as_test = [&](Operand test) {
    return coerce(std::move(test), TypeKind::kBool, *source.filter);
  };
  add_filter(in_row(*source.filter, as_test).is_true());
}

Operand SourceQuery::in_row(const Expr& expr, const std::function<Operand(Operand)>& finish) const {
  const Scope fields = [&](const Expr& name) -> std::optional<Operand> {
    if (name.kind != Expr::Kind::kName) return std::nullopt;
    if (const auto exact = row_type_->find(name.text))
      return read_field("row", row_type_->fields[*exact]);
    std::vector<std::string_view> names;
    for (const Field& field : row_type_->fields) {
      if (equal_ignoring_case(field.name, name.text)) return read_field("row", field);
      names.push_back(field.name);
    }
    refuse(name,
           fmt::format("`{}` has no column `{}`; it has {}", model_.physical[source_.table].name,
                       name.text, fmt::join(names, ", ")));
  };
  try {
    return finish(translate(expr, fields));
  } catch (const Mistake& mistake) {
    throw Error(Error::Kind::kUsage, fmt::format("{}: {}", source_.place, mistake.what()));
  }
}

Operand SourceQuery::column(ColumnId id) const {
  const Expr& expr = source_.columns.at(id);
  const Column& column = model_.columns[id];
  return in_row(expr, [&](Operand value) {
    if (value.type == TypeKind::kNothing) value = coerce(value, TypeKind::kString, expr);
    value.literal.reset();
    if (model_.is_in_calendar(id) && value.type != TypeKind::kString)
      return day_of(value, static_cast<Period>(column.level), expr);
    // Filters then test what is grouped by, so that the result cache can apply them to groups.
    if (column.kind == Column::Kind::kAttribute)
      return Operand::nullable(value.type, value.value());
    const bool is_added = column.rule == Rule::kSum || column.rule == Rule::kAverage;
    return is_added && !is_number(value.type) ? coerce(value, TypeKind::kFloat, expr) : value;
  });
}

void SourceQuery::add_filter(const std::string& condition) {
  filters_ += "where " + condition + '\n';
}

Operand SourceQuery::add_key(const Operand& key) {
  return Operand::nullable(key.type, fmt::format("row.c{}", place_in(keys_, key.value())));
}

std::string SourceQuery::add_aggregate(std::string_view function, const Operand& value,
                                       bool distinct) {
  const std::string filter = value.guards.empty() ? "" : " where " + value.is_present();
  const std::string text = function == "length" && !distinct && filter.empty()
                               ? "length(rows)"
                               : fmt::format("{}(foreach row in rows{} select {}{})", function,
                                             filter, distinct ? "distinct " : "", value.text);
  return fmt::format("row.a{}", place_in(aggregates_, text));
}

Step SourceQuery::step(std::string purpose, std::string_view before, std::string_view after) const {
  const PhysicalTable& table = model_.physical[source_.table];
  return {.purpose = std::move(purpose),
          .text = fmt::format("import \"@inner\";\n{}{}foreach row in {}\n{}{}", table.declarations,
                              before, table.rows, filters_, after),
          .source = table.name,
          .place = source_.place};
}

Step SourceQuery::aggregation(std::string purpose) const {
  std::vector<std::string> columns;
  columns.reserve(keys_.size() + aggregates_.size());
  for (size_t i = 0; i < keys_.size(); ++i) columns.push_back(fmt::format("key.c{}", i));
  for (size_t i = 0; i < aggregates_.size(); ++i)
    columns.push_back(fmt::format("a{}: {}", i, aggregates_[i]));
  if (columns.empty()) columns.emplace_back("key");
  return step(
      std::move(purpose), "",
      fmt::format("group row as rows by {} as key\nselect {{{}}}\n",
                  keys_.empty() ? "0" : record_of("c", keys_), fmt::join(columns, ",\n        ")));
}

Step SourceQuery::lookup(ColumnId key, ColumnId value) const {
  const Operand from = column(key);
  return step(
      fmt::format("the one {} of each {}", model_.columns[value].name, model_.columns[key].name),
      "@primaryKey(key)\n",
      fmt::format("where {}\nselect distinct {{key: {}, value: {}}}\n", from.is_present(),
                  from.text, column(value).value()));
}

std::string record_of(std::string_view prefix, std::span<const std::string> values) {
  if (values.empty()) return "{all: true}";
  std::string text;
  for (size_t i = 0; i < values.size(); ++i)
    text += fmt::format("{}{}{}: {}", i == 0 ? "{" : ", ", prefix, i, values[i]);
  return text + '}';
}

}  // namespace trawl::semantic
