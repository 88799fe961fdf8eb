#pragma once

#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "optimizer/pass.h"
#include "plan/scopes.h"
#include "plan/walk.h"

namespace trawl::optimizer {

/// Whether an expression costs enough to be worth keeping the value of.
bool worth_naming(const Expr& expr);

/// Gives expressions names, each bound just after the last variable that it reads. The bindings
/// wait until a walk has left the node that they go into, so that the walk is not disturbed.
class Naming {
 public:
  explicit Naming(Plan& plan);

  plan::Scopes& scopes() { return scopes_; }

  /// Whether there is a place for a binding after `anchor`.
  bool can_follow(const Variable* anchor) const { return !elements_of_indexes_.contains(anchor); }

  /// Moves `expr` into a binding after `anchor`, or into a constant if that is null, and leaves a
  /// use of the name in its place. Returns where it went.
  Expr* name(Expr& expr, const Variable* anchor, const std::string& name);

  /// Call these after the parts of a node, and after a whole body.
  void leave(Expr& expr);
  void leave_body(Expr& body, const std::vector<const Variable*>& parameters);

 private:
  std::vector<Expr*> take(const Variable* anchor);
  void wrap(Expr& body, const Variable* anchor);

  Plan& plan_;
  plan::Scopes scopes_;
  std::unordered_set<const Variable*> elements_of_indexes_;
  /// The kBinds to follow each variable. Those for a new variable follow its own anchor.
  std::unordered_map<const Variable*, std::vector<Expr*>> waiting_;
  std::unordered_map<const Variable*, const Variable*> anchors_;
};

/// Calls `visit(Expr& body, int loops)` on each body that the query uses now.
template <class Visit>
void name_in_bodies(Plan& plan, Naming& naming, Visit visit) {
  for (const uint32_t index : plan::used_declarations(plan)) {
    // Naming adds declarations, which moves the others.
    const plan::Declaration declaration = plan.declarations[index];
    visit(*declaration.body, plan::Body{declaration.body, &declaration}.loops());
    naming.leave_body(*declaration.body, declaration.parameters);
  }
  visit(*plan.main, 0);
}

}  // namespace trawl::optimizer
