#pragma once

#include <functional>
#include <string_view>
#include <vector>

#include "check/overloads.h"
#include "plan/plan.h"

namespace trawl::check {

using plan::Expr;
using plan::Op;

/// Makes plan nodes from parts whose types are known to be right.
class PlanBuilder {
 public:
  PlanBuilder(plan::Plan& plan, const Catalog& catalog) : plan_(plan), catalog_(catalog) {}

  /// Stands for a mistake that has been reported.
  Expr* error(Place place);

  Expr* string(std::string_view text, Place place);
  Expr* field(Expr* record, size_t index, Place place);
  Expr* choice(Expr* condition, Expr* chosen, Expr* other, Place place);

  /// `value` as a `type`, which is a supertype of its own or differs from it in field order.
  Expr* convert(Expr* value, TypeRef type);

  /// An Integer as a Float. Null stays null if `keep_null` is set, and otherwise raises.
  Expr* to_float(Expr* integer, bool keep_null);

  Expr* call(const Overload& overload, std::vector<Expr*> arguments, Place place);

  /// Calls a builtin that is known to take these arguments.
  Expr* call(std::string_view name, std::vector<Expr*> arguments, Place place);

  /// Makes a node that reads a shared value. No node may have two parents, so each use needs one.
  using Use = std::function<Expr*()>;

  /// What `body` makes, with `value` computed once however often it is used.
  Expr* share(Expr* value, std::string_view name, const std::function<Expr*(const Use&)>& body);

  /// What `body` makes of `value` if that is present; otherwise `absent`, or by default null.
  Expr* if_present(Expr* value, const std::function<Expr*(Expr*)>& body, Expr* absent = nullptr);

 private:
  plan::Plan& plan_;
  const Catalog& catalog_;
};

std::vector<TypeRef> types_of(std::span<Expr* const> values);

}  // namespace trawl::check
