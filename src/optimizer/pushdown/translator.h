#pragma once

#include "optimizer/pushdown/remote_reads.h"

namespace trawl::optimizer {

/// Turns expressions over the rows of some remote tables into terms. It gives one only where the
/// source computes the same, and where the expression cannot raise an error.
class Translator {
 public:
  using Term = remote::Term;
  using MaybeTerm = std::optional<Term>;

  Translator(Plan& plan, const RemoteReads& reads) : plan_(plan), reads_(reads) {}

  /// The variable of each loop, and its table.
  std::vector<const Variable*> rows;
  std::vector<const remote::Table*> tables;

  /// What the terms' values stand for. Each is total, and reads no variable.
  std::vector<const Expr*> values;

  const remote::Features& features() const { return tables[0]->features; }

  MaybeTerm value(const Expr& expr);
  MaybeTerm condition(const Expr& expr);

  /// Whether it is comparable or not.
  Term column(size_t table, size_t index) const;

  /// Which of `rows` an expression is, if any.
  std::optional<size_t> row_of(const Expr& expr) const;

  /// From now on, the columns that a condition shows to be present are taken to be.
  void assume(const Term& condition);

 private:
  template <class Translate>
  MaybeTerm attempt(Translate translate);

  MaybeTerm value_at(const Expr& written, int depth);
  MaybeTerm condition_at(const Expr& written, bool negated, int depth);
  MaybeTerm column_of(const Expr& expr) const;
  MaybeTerm given(const Expr& expr);
  MaybeTerm choice(const Expr& expr, int depth);
  MaybeTerm logic(const Expr& expr, bool negated, int depth);
  MaybeTerm comparison(const Expr& call, bool negated, int depth);
  MaybeTerm presence(const Expr& operand, bool negated, int depth);
  MaybeTerm membership(const Expr& call, bool negated, int depth);
  MaybeTerm on_present_operands(Term term, const Expr& call, int depth);

  Plan& plan_;
  const RemoteReads& reads_;
  std::vector<std::pair<size_t, size_t>> present_;
  int steps_left_ = 0;
};

}  // namespace trawl::optimizer
