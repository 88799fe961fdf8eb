#pragma once

#include <vector>

#include "plan/plan.h"

namespace trawl::plan {

/// Where each variable is bound: within how many loops, and in what order.
class Scopes {
 public:
  explicit Scopes(const Plan& plan);

  /// A loop's variable is within that loop.
  int level(const Variable* variable) const { return bindings_[variable->id].level; }

  /// The last bound of the variables that `expr` reads from outside; null if it reads none.
  const Variable* anchor(const Expr& expr) const;

  /// The fewest loops within which `expr` can be evaluated. If there are more around it, its value
  /// is used many times.
  int level(const Expr& expr) const {
    const Variable* last = anchor(expr);
    return last == nullptr ? 0 : level(last);
  }

  /// Whether `a` is bound before `b`, given that both are in scope somewhere.
  bool before(const Variable* a, const Variable* b) const {
    return bindings_[a->id].order < bindings_[b->id].order;
  }

  /// Records a new variable, bound just after `anchor`.
  void add_after(const Variable* anchor, const Variable* variable);

  /// Records the variables of a new or changed tree, around which there are so many loops.
  void add(const Expr& expr, int loops);

 private:
  struct Binding {
    int level = 0;
    uint32_t order = 0;
  };

  void record(const Variable* variable, Binding binding);

  std::vector<Binding> bindings_;
  uint32_t count_ = 0;
};

/// Cardinality: how often the value of each variable and constant is used.
class Uses {
 public:
  explicit Uses(const Plan& plan);

  /// Counts the parameters of a function again, after its body has changed.
  void recount(const Plan& plan, const Declaration& function);

  /// How many places read it.
  size_t count(const Variable* variable) const { return variables_[variable->id].count; }

  /// Whether one place reads it, and that place is in no further loop. False for a variable made
  /// since the count.
  bool once(const Variable* variable) const {
    return variable->id < variables_.size() && variables_[variable->id].once();
  }
  bool constant_once(uint32_t declaration) const { return constants_[declaration].once(); }

 private:
  struct Tally {
    int level = 0;
    size_t count = 0;
    bool in_loop = false;

    bool once() const { return count == 1 && !in_loop; }
  };

  void add(const Expr& expr, int loops);

  std::vector<Tally> variables_;
  std::vector<Tally> constants_;
};

}  // namespace trawl::plan
