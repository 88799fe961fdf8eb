#pragma once

#include <initializer_list>
#include <string_view>
#include <unordered_map>

#include "plan/plan.h"

// Makes and copies parts of a plan.

namespace trawl::plan {

/// The overload whose parameters' types start with these names, such as {"T", "Coll"}.
const builtins::Builtin& builtin_named(std::string_view name,
                                       std::initializer_list<std::string_view> parameters);

/// Makes nodes that all have one place in the source.
class Builder {
 public:
  Builder(Plan& plan, Place place) : plan_(plan), place_(place) {}

  Expr* node(Op op, TypeRef type, std::vector<Expr*> args, uint32_t index = 0);
  Expr* use(const Variable* variable) { return plan_.use(variable, place_); }
  Expr* integer(int64_t value);
  Expr* boolean(bool value);
  Expr* field(Expr* record, size_t index);
  Expr* let(const Variable* variable, Expr* value, Expr* body);
  Expr* choose(Expr* condition, Expr* then, Expr* otherwise);

  /// `op` is one of the six comparisons.
  Expr* compare(std::string_view op, Expr* left, Expr* right);
  Expr* negate(Expr* condition);
  Expr* is_empty(Expr* collection);

  /// A kForeach, kBind or kAggregate.
  Expr* binding(Op op, const Variable* variable, Expr* value);
  Expr* where(Expr* condition) { return node(Op::kWhere, nullptr, {condition}); }
  Expr* comprehension(std::vector<Expr*> qualifiers, Expr* value);

 private:
  Expr* test(const builtins::Builtin& builtin, std::vector<Expr*> args);

  Plan& plan_;
  Place place_;
};

/// Copies trees. Each variable bound in a copy is a new one, also for the copies that follow.
class Copier {
 public:
  explicit Copier(Plan& plan) : plan_(plan) {}

  /// Copies will have a copy of `value` wherever the original reads `variable`.
  void replace(const Variable* variable, const Expr* value) { values_[variable] = value; }

  /// What the copies call `variable`, which gets a new one if it has none.
  const Variable* rename(const Variable* variable);

  Expr* copy(const Expr& expr);

 private:
  Plan& plan_;
  std::unordered_map<const Variable*, const Expr*> values_;
  std::unordered_map<const Variable*, const Variable*> names_;
};

/// Puts a copy of `value` wherever `expr` reads `variable`.
void substitute(Plan& plan, Expr& expr, const Variable* variable, const Expr& value);

/// Moves what `expr` holds to a new node, so that something built around that can take its place.
inline Expr* detach(Plan& plan, Expr& expr) { return plan.make(expr); }

/// Makes `expr` what `other`, which may lie beneath it, is.
inline void become(Expr& expr, const Expr* other) { expr = Expr(*other); }

}  // namespace trawl::plan
