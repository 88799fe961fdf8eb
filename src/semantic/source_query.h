#pragma once

#include "semantic/operand.h"
#include "semantic/plan.h"

namespace trawl::semantic {

/// Writes the steps that read one source. What is wrong with the source's mapping is an Error with
/// its place in the model.
class SourceQuery {
 public:
  SourceQuery(const Model& model, const Source& source, const RowTypeOf& row_type_of);

  /// A column that the source maps, in its `row`. That of a calendar gives a day, or text that
  /// is still to be read as one, since a database can group by that.
  Operand column(ColumnId id) const;

  void add_filter(const std::string& condition);

  /// Groups by it, and gives it in the `row` of the step.
  Operand add_key(const Operand& key);

  /// `function` is `sum`, `length`, `min` or `max`, over the values that are not null. Gives the
  /// field in the `row` of the step.
  std::string add_aggregate(std::string_view function, const Operand& value, bool distinct = false);

  Step aggregation(std::string purpose) const;

  /// Gives `{key, value}`, and fails if a key has two values.
  Step lookup(ColumnId key, ColumnId value) const;

 private:
  Operand in_row(const Expr& expr, const std::function<Operand(Operand)>& finish) const;
  Step step(std::string purpose, std::string_view before, std::string_view after) const;

  const Model& model_;
  const Source& source_;
  TypeRef row_type_;
  std::string filters_;
  std::vector<std::string> keys_;
  std::vector<std::string> aggregates_;
};

/// As in `{a0: x, a1: y}`. One without values has the field `all`.
std::string record_of(std::string_view prefix, std::span<const std::string> values);

}  // namespace trawl::semantic
