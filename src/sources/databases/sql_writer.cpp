#include "sources/databases/sql_writer.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace trawl::sources {
namespace {

using remote::Aggregate;
using remote::Selection;
using remote::Term;

/// A condition is true in SQL just where it is in NQE. Elsewhere it may be false or null.
class Writer {
 public:
  Writer(const Selection& selection, const Dialect& dialect, bool with_keys)
      : selection_(selection), dialect_(dialect), with_keys_(with_keys && selection.keys) {}

  Statement write() && {
    selection_.grouped ? write_groups() : write_rows();
    if (dialect_.parameter != 0) {
      parameters_.resize(selection_.values.size());
      std::iota(parameters_.begin(), parameters_.end(), 0);
    }
    return {std::move(sql_), std::move(parameters_)};
  }

 private:
  const SqlTable& table(size_t index) const {
    return static_cast<const SqlTable&>(*selection_.tables[index]);
  }

  /// Starts a clause with its first item, and parts the others.
  class Clause {
   public:
    Clause(std::string& sql, std::string_view start, std::string_view between = ", ")
        : sql_(sql), next_(start), between_(between) {}

    std::string& item() { return sql_ += std::exchange(next_, between_); }

   private:
    std::string& sql_;
    std::string_view next_;
    std::string_view between_;
  };

  void write_rows() {
    Clause select(sql_, "SELECT ");
    for (const Selection::Output& output : selection_.outputs) {
      select.item();
      term(output.term);
    }
    if (selection_.outputs.empty()) select.item() += '1';
    write_source();
    Clause order(sql_, " ORDER BY ");
    for (const auto& [key, descending] : selection_.sort) {
      order.item();
      ordered(key);
      if (descending) sql_ += " DESC";
      if (key.nullable) sql_ += descending ? " NULLS LAST" : " NULLS FIRST";
    }
    if (!selection_.outputs.empty()) write_order(order);
    if (selection_.limit) form(" LIMIT @0", {&*selection_.limit, 1});
  }

  /// The inner query names each value once, which the database then folds into the outer.
  void write_groups() {
    const auto& outputs = selection_.outputs;
    const bool has_keys =
        std::ranges::count(outputs, Aggregate::kNone, &Selection::Output::aggregate) > 0;
    const bool in_order = has_keys && selection_.ordered && table(0).ordered;
    Clause select(sql_, "SELECT ");
    for (size_t i = 0; i < outputs.size(); ++i)
      select.item() += fmt::format(fmt::runtime(aggregate_form(outputs[i])), i + 1);
    Clause inner(sql_, " FROM (SELECT ");
    bool has_values = in_order;
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].aggregate == Aggregate::kCount) continue;
      inner.item();
      outputs[i].aggregate == Aggregate::kNone ? term(outputs[i].term) : ordered(outputs[i].term);
      sql_ += fmt::format(" AS c{}", i + 1);
      has_values = true;
    }
    if (!has_values) inner.item() += '1';
    if (in_order) write_position(inner);
    write_source();
    sql_ += ") g";
    Clause group(sql_, " GROUP BY ");
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].aggregate == Aggregate::kNone) group.item() += fmt::format("c{}", i + 1);
    }
    if (in_order) sql_ += " ORDER BY min(n)";
  }

  static std::string_view aggregate_form(const Selection::Output& output) {
    switch (output.aggregate) {
      case Aggregate::kCount: return "count(*)";
      case Aggregate::kSum: return "coalesce(sum(c{0}), 0)";
      case Aggregate::kMax: return "max(c{0})";
      case Aggregate::kMin:
        return output.term.nullable ? "CASE WHEN count(c{0}) = count(*) THEN min(c{0}) END"
                                    : "min(c{0})";
      default: return "c{0}";
    }
  }

  /// A number that grows in the order of the loops.
  void write_position(Clause& select) {
    const bool is_at_hand = selection_.tables.size() == 1 && table(0).facts.order_has_min;
    select.item();
    Clause order(sql_, is_at_hand ? "" : "row_number() OVER (ORDER BY ");
    write_order(order);
    sql_ += is_at_hand ? " AS n" : ") AS n";
  }

  void write_order(Clause& order) const {
    for (size_t i = 0; i < selection_.tables.size(); ++i) {
      for (const std::string& name : table(i).facts.order) order.item() += column_name(i, name);
    }
  }

  void write_source() {
    Clause from(sql_, " FROM ");
    for (size_t i = 0; i < selection_.tables.size(); ++i)
      from.item() += fmt::format("{} t{}", table(i).relation.sql(table(i).facts.quote), i + 1);
    Clause where(sql_, " WHERE ", " AND ");
    for (const Term& condition : selection_.conditions) {
      where.item();
      term(condition);
    }
    if (!with_keys_) return;
    where.item();
    const std::vector<Term>& args = selection_.keys->args;
    form(args[0].nullable ? fmt::format("({} OR @0 IS NULL)", dialect_.in_list)
                          : std::string(dialect_.in_list),
         args);
  }

  std::string column_name(size_t index, const std::string& name) const {
    return fmt::format("t{}.{}", index + 1, modules::quote_name(name, table(index).facts.quote));
  }

  /// `#0` is an operand that is to be ordered.
  void form(std::string_view text, std::span<const Term> operands) {
    for (size_t at = 0; at < text.size(); ++at) {
      if (text[at] == '@') {
        term(operands[text[++at] - '0']);
      } else if (text[at] == '#') {
        ordered(operands[text[++at] - '0']);
      } else {
        sql_ += text[at];
      }
    }
  }

  void ordered(const Term& value) {
    form(value.type == TypeKind::kString ? dialect_.bytewise : "@0", {&value, 1});
  }

  void term(const Term& one) {
    if (one.kind == Term::kColumn) {
      const modules::ColumnFacts& column = table(one.table).facts.columns[one.index];
      sql_ += column.before + column_name(one.table, column.name) + column.after;
    } else if (one.kind == Term::kValue) {
      parameters_.push_back(one.index);
      sql_ +=
          dialect_.parameter != 0 ? fmt::format("{}{}", dialect_.parameter, one.index + 1) : "?";
    } else if (one.kind == Term::kAnd || one.kind == Term::kOr) {
      Clause parts(sql_, "(", one.kind == Term::kAnd ? " AND " : " OR ");
      for (const Term& part : one.args) {
        parts.item();
        term(part);
      }
      sql_ += ')';
    } else {
      form(form_of(one), one.args);
    }
  }

  std::string form_of(const Term& one) const {
    switch (one.kind) {
      case Term::kArithmetic: return fmt::format("(CAST(@0 AS BIGINT) {} @1)", one.op);
      case Term::kChoice: return "CASE WHEN @0 THEN @1 ELSE @2 END";
      case Term::kTruth: return "CASE WHEN @0 THEN 1 ELSE 0 END";
      case Term::kTrue: return one.negated ? "@0 = 0" : "@0 = 1";
      case Term::kPresent: return one.negated ? "@0 IS NULL" : "@0 IS NOT NULL";
      case Term::kContains:
        return fmt::format("{} {} 0", dialect_.position, one.negated ? "=" : ">");
      case Term::kStartsWith:
        return fmt::format("{} {} 1", dialect_.position, one.negated ? "<>" : "=");
      case Term::kIn:
        if (!one.negated) return std::string(dialect_.in_list);
        return fmt::format("(NOT {}{})", dialect_.in_list,
                           one.args[0].nullable ? " OR @0 IS NULL" : "");
      default: return comparison_form(one.op, one.args[0].nullable, one.args[1].nullable);
    }
  }

  static std::string comparison_form(std::string_view op, bool left_null, bool right_null) {
    const std::string plain = op == "=="   ? "@0 = @1"
                              : op == "!=" ? "@0 <> @1"
                                           : fmt::format("#0 {} @1", op);
    std::string nulls;
    if (op == "==" && left_null && right_null) nulls = " OR @0 IS NULL AND @1 IS NULL";
    if (op != "==" && left_null)
      nulls = right_null && op != "<=" ? " OR @0 IS NULL AND @1 IS NOT NULL" : " OR @0 IS NULL";
    if (op == "!=" && right_null)
      nulls += left_null ? " OR @1 IS NULL AND @0 IS NOT NULL" : " OR @1 IS NULL";
    return nulls.empty() ? plain : fmt::format("({}{})", plain, nulls);
  }

  const Selection& selection_;
  const Dialect& dialect_;
  bool with_keys_;
  std::string sql_;
  std::vector<size_t> parameters_;
};

}  // namespace

Statement write_sql(const Selection& selection, const Dialect& dialect, bool with_keys) {
  return Writer(selection, dialect, with_keys).write();
}

}  // namespace trawl::sources
