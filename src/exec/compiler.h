#pragma once

#include <deque>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "exec/collection_nodes.h"
#include "exec/delivery.h"
#include "plan/scopes.h"

namespace trawl::exec {

/// An operator, as the profile and `explain --physical` list it.
struct Step {
  std::string_view action;
  const plan::Expr* subject = nullptr;
  size_t depth = 0;
  bool parallel = false;
};

/// Turns a plan into nodes and pipelines for one run. They must not outlive it.
class Compiler {
 public:
  Compiler(const plan::Plan& plan, const View& view);

  Result compile_query();
  const std::vector<Step>& steps() const { return steps_; }

 private:
  using Expr = plan::Expr;
  using Variable = plan::Variable;

  /// What the rows of a branch stand for: an expression yet to be compiled, or else a node.
  struct Element {
    const Expr* expr = nullptr;
    int loops = 0;
    NodePtr node;

    bool is_record() const { return expr != nullptr && expr->is(plan::Op::kRecord); }
  };

  /// A pipeline that has no outputs yet, with the element of each of its branches.
  struct Flow {
    Pipeline pipeline;
    std::vector<Element> elements;
    bool reads_outside = false;  ///< Whether it needs variables of its base frame.

    void add(const Stage& stage);
  };

  /// The inputs that an expression, or one around it, is evaluated once for.
  struct Memo {
    int loops = 0;
    size_t inputs = 0;
    bool anchored = false;
  };

  struct Operand {
    NodePtr node;
    TypeRef type;
  };

  // Each `loops` is the number of loops around the expression.

  // In compile_expression.cpp.
  NodePtr compile(const Expr& expr, int loops);
  Nodes compile_all(std::span<Expr* const> exprs, int loops);
  NodePtr compile_operation(const Expr& expr, int loops);
  NodePtr compile_compared(const Expr& expr, int loops);
  NodePtr compile_declaration(uint32_t index);
  NodePtr compile_path(const Expr& expr, int loops, bool only_presence = false);
  NodePtr compile_cases(const Expr& expr, int loops);
  NodePtr compile_when(const Expr& expr, int loops);
  NodePtr compile_builtin(const Expr& expr, int loops);
  NodePtr call(const builtins::Builtin& builtin, const std::vector<Operand>& operands,
               TypeRef result, Place place);

  // In compile_flow.cpp.
  Flow flow_of(const Expr& collection, int loops);
  Flow unlimited_flow_of(const Expr& collection, int loops);
  Flow loop_over(const Expr& collection, int loops);
  Flow flow_over(const Variable* list, std::string_view action);
  Flow comprehension_flow(const Expr& comprehension, int loops);
  void add_loop(Flow& flow, const Expr& loop, const Variable* variable, const Expr& source,
                int loops);
  void add_chain(Flow& flow, const Variable* variable, const Expr& chain, int loops);
  void note_descent(Flow& flow, Stage& stage, const Expr& source);
  ColumnId column_of_path(const Expr& path) const;
  static Stage filter(NodePtr condition, const Expr& source, StepId step);
  NodePtr node_of(Element& element);
  Nodes columns_of(Branch& branch, Element& element, TypeRef record, Place place);

  // In compile_aggregation.cpp.
  struct Grouping;
  NodePtr compile_collection(const Expr& expr, int loops);
  NodePtr compile_reduction(const Expr& expr, int loops);
  NodePtr compile_sort(const Expr& comprehension, const Expr* limit, int loops);
  NodePtr compile_distinct(const Expr& distinct, int loops);
  NodePtr reduce(Flow flow, const Measure& measure);
  Flow group_flow(Flow flow, const Expr& group, int loops);
  Flow distinct_flow(Flow flow, const Expr& comprehension, int loops, Nodes* sort_keys);
  Grouping group_by(Flow flow, TypeRef key, std::string_view action, const Expr& at);
  Flow flow_over_groups(Grouping grouping, const Variable* variable);
  Aggregation aggregation_of(Flow flow, std::string_view action, const Expr* subject);

  // In compile_lookup.cpp.
  bool is_scan(const Expr& expr, int loops) const;
  NodePtr compile_lookup(const Expr& lookup, int loops);
  NodePtr shared_index(const Expr& lookup, int loops);
  NodePtr compile_index(Flow flow, const Expr& lookup, size_t key_count, int loops);
  void add_scan(Flow& flow, const Expr& loop, const Variable* variable, const Expr& lookup,
                int loops);
  NodePtr find_by_key(const Expr& lookup);
  NodePtr compile_match(const Expr& lookup, size_t i, int loops);
  void index_when_hot(std::vector<Stage>& stages, const Expr& lookup, int loops);
  NodePtr compile_absence(const Expr& lookup, int loops);
  NodePtr test(std::string_view name, std::initializer_list<std::string_view> parameters,
               const std::vector<Operand>& operands, Place place);
  NodePtr once_per_anchor(const Variable* anchor, NodePtr node) const;

  // In compiler.cpp.
  StepId add_step(std::string_view action, const Expr* subject);
  const Variable* new_variable(TypeRef type);
  const Variable* resolve(const Variable* variable) const;
  Stage& choose_split(std::vector<Stage>& stages) const;
  Pipeline seal(Flow flow);

  const plan::Plan& plan_;
  const View& view_;
  const plan::Scopes scopes_;
  const plan::Uses uses_;
  Arena arena_;
  std::deque<Variable> variables_;
  /// The element of an index that is only scanned is the loop's own variable.
  std::unordered_map<const Variable*, const Variable*> aliases_;
  /// The variables of loops that walk down from `network`, with their columns if there is a
  /// snapshot.
  std::unordered_map<const Variable*, std::optional<ColumnId>> walked_;
  Nodes declarations_;
  Nodes fetches_;
  /// The indexes so far, each with the first lookup that used it.
  std::vector<std::pair<const Expr*, NodePtr>> indexes_;
  std::vector<Step> steps_;
  size_t depth_ = 0;
  size_t states_ = 0;
  Memo memo_;
};

}  // namespace trawl::exec
