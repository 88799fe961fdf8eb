#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "plan/nullability.h"
#include "plan/walk.h"

namespace trawl::plan {

/// Things known to be present or to have elements, by their fingerprints.
struct Facts {
  uint64_t fact = 0;  ///< 0 in a node that only joins two sets.
  const Facts* more = nullptr;
  const Facts* others = nullptr;
};

/// What is known of an expression at one place in a plan.
struct Verdict {
  /// Where it can raise an error; null if it is total.
  const Expr* risk = nullptr;
  Nulls nulls;
  /// The same for two expressions only if their values are.
  uint64_t fingerprint = 0;
  const Facts* if_true = nullptr;
  const Facts* if_false = nullptr;
  const Facts* if_present = nullptr;

  bool total() const { return risk == nullptr; }
  /// Whether it can serve as a condition, or as a loop's source, without raising.
  bool safe() const { return total() && !nulls.nullable; }
};

/// The totality and nullability analyses. It walks a plan in the order of evaluation and keeps what
/// guards have shown, so a verdict holds at the place where it was given.
class Analyzer {
 public:
  struct Hooks {
    /// Before a node is analysed. It may rewrite the node, and call `judge` and `enter`.
    std::function<void(Expr&, int loops)> before;
    std::function<void(const Expr&, const Verdict&)> after;
    /// `value` may be null where `user` raises on null. Also called inside the functions called.
    std::function<void(const Expr& user, const Expr& value)> null_hazard;
  };

  explicit Analyzer(const Plan& plan, Hooks hooks = {});

  /// Goes through every body that the query uses. Nothing is known of a function's parameters.
  void walk_all();

  /// Goes through the query and its constants, and into functions from where they are called.
  void walk_from_query();

  /// The verdict on an expression, were it at the present place. Calls no hook.
  Verdict judge(const Expr& expr);

  /// Moves past a qualifier, and returns where it can raise, if anywhere. Calls no hook.
  const Expr* enter(const Expr& qualifier);

  /// Forgets, when it ends, the guards that were entered while it lived.
  class Excursion {
   public:
    explicit Excursion(Analyzer& analyzer) : analyzer_(analyzer), known_(analyzer.facts_.size()) {}
    Excursion(const Excursion&) = delete;
    ~Excursion() { analyzer_.facts_.resize(known_); }

   private:
    Analyzer& analyzer_;
    size_t known_;
  };

 private:
  class Quiet;

  void walk(const Body& body);
  Verdict visit(const Expr& expr);
  Verdict visit_operation(const Expr& expr);
  Verdict required(const Expr& user, const Expr& value);
  Verdict visit_assuming(const Facts* facts, const Expr& expr);
  Verdict visit_literal(const Expr& expr);
  Verdict visit_constant(const Expr& expr);
  Verdict visit_parts(const Expr& expr);
  Verdict visit_if(const Expr& expr);
  Verdict visit_logic(const Expr& expr);
  Verdict visit_when(const Expr& expr);
  Verdict visit_call(const Expr& expr);
  Verdict visit_comprehension(const Expr& expr);
  Verdict visit_lookup(const Expr& expr);
  const Expr* visit_qualifier(const Expr& qualifier);
  const Expr* visit_group(const Expr& group);
  Verdict reduced(const Expr& expr, const Nulls& element, bool has_elements);

  // In builtin_analysis.cpp.
  Verdict visit_builtin(const Expr& call);
  bool can_fail(const Expr& call, std::span<const Verdict> args) const;
  void find_facts(const Expr& call, std::span<const Verdict> args, Verdict& verdict);
  void find_comparison_facts(const Expr& call, std::span<const Verdict> args, Verdict& verdict);

  static uint64_t has_elements(uint64_t fingerprint) { return ~fingerprint; }
  void bind(const Variable* variable, const Verdict& verdict);
  uint64_t fresh();
  bool known(uint64_t fact) const;
  void assume(const Facts* facts);
  const Facts* join(const Facts* a, const Facts* b);
  const Facts* presence(const Verdict& verdict);

  const Plan& plan_;
  Hooks hooks_;
  Arena arena_;
  std::vector<Verdict> variables_;
  std::vector<std::optional<Verdict>> constants_;
  std::vector<uint64_t> facts_;
  uint64_t fresh_count_ = 0;
  size_t nodes_in_calls_ = 0;
  int loops_ = 0;
  int calls_ = 0;
  bool quiet_ = false;
};

/// Calls `rewrite` on each node, before its parts, with an analyzer that stands at its place.
void rewrite_with_analysis(Plan& plan,
                           const std::function<void(Expr&, int loops, Analyzer&)>& rewrite);

/// For a message: what can go wrong at a verdict's `risk`, as in "`10 / x` can divide by zero".
std::string describe_risk(const Plan& plan, const Expr& risk);

}  // namespace trawl::plan
