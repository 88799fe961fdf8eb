#pragma once

#include <functional>
#include <span>

#include "plan/plan.h"

namespace trawl::engine {

/// Proves that conditions of one query imply a condition of another, over the same bindings.
///
///   mtu > 9000                    =>   mtu >= 1500
///   os == OS.IOS                  =>   os in [OS.IOS, OS.NXOS]   and   isPresent(os)
///   ip in ipSubnet("10.1.0.0/16") =>   ip in ipSubnet("10.0.0.0/8")
///
/// It sees through `&&`, `||` and `!`. What it cannot prove soon, it takes to be false.
class Implication {
 public:
  /// Whether a part of a premise and a part of a conclusion always have one value.
  using Same = std::function<bool(const plan::Expr& premise, const plan::Expr& conclusion)>;

  /// The plans have the literals of each side.
  Implication(const plan::Plan& premises, const plan::Plan& conclusions, Same same)
      : premises_(premises), conclusions_(conclusions), same_(std::move(same)) {}

  /// Whether `conclusion` is true for every binding for which all the premises are.
  bool follows(std::span<const plan::Expr* const> premises, const plan::Expr& conclusion);

 private:
  /// That a condition has this value.
  struct Claim {
    const plan::Expr* condition;
    bool value;
  };

  static Claim claim(const plan::Expr& condition, bool value);
  bool follows(std::span<const plan::Expr* const> premises, Claim conclusion);
  bool follows(Claim premise, Claim conclusion);

  const plan::Plan& premises_;
  const plan::Plan& conclusions_;
  Same same_;
  size_t steps_ = 0;
};

}  // namespace trawl::engine
