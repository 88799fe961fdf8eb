#pragma once

#include <set>
#include <span>

#include "optimizer/pushdown/translator.h"

namespace trawl::optimizer {

/// Hands a source one loop over its table, with as much of the comprehension as it can do.
class RemoteLoop {
 public:
  /// `consumer` is the kLimit or kReduce whose operand the comprehension is, if any. `scope` is as
  /// for `list_keys`, at the loop.
  RemoteLoop(PassContext& context, RemoteReads& reads, Expr& comprehension, size_t position,
             Expr* consumer, std::vector<const Expr*> scope);

  /// Returns the call of `_fetch` that the loop then runs over.
  Expr& push();

 private:
  using Term = remote::Term;

  /// Where the first `group` after the loop is, or else the `select`.
  size_t end() const;
  void add_loop(const Expr& loop);

  /// Returns whether the source now makes every binding that gets to `end()`.
  bool take_qualifiers();
  bool take_filter(const Expr& condition);
  bool take_join(size_t position);
  void take_keys();
  bool take_group();
  bool take_reduction();
  bool take_sort();
  void take_limit();
  void take_columns();

  bool add_output(const Expr& value, remote::Aggregate aggregate, const std::string& name);
  void add_field(std::string name, TypeRef type, bool nullable);
  bool is_sorted_by_key(size_t group) const;
  void find_columns(const Expr& expr, std::set<std::pair<size_t, size_t>>& read) const;
  void redirect(Expr& expr);

  /// Makes the loop's new variable, once the outputs are known.
  void name_row();
  Expr* output(size_t index);

  PassContext& context_;
  Plan& plan_;
  RemoteReads& reads_;
  Expr& comprehension_;
  std::vector<Expr*>& parts_;
  const size_t position_;
  Expr& loop_;
  Expr* consumer_;
  std::vector<const Expr*> scope_;
  Translator translator_;
  remote::Selection selection_;
  std::vector<Field> fields_;
};

}  // namespace trawl::optimizer
