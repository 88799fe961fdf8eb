#pragma once

#include <fmt/core.h>

#include <string_view>
#include <vector>

#include "optimizer/optimizer.h"
#include "plan/printer.h"

namespace trawl::optimizer {

using plan::Expr;
using plan::Op;
using plan::Plan;
using plan::Variable;

/// What a pass works on, and where it says what it did.
///
/// Every pass keeps one promise: if the plan that it was given runs without an error, evaluating
/// each `let` only when it is read and each list to its end, so does the plan that it leaves, with
/// the same rows in the same order.
class PassContext {
 public:
  /// Without `remarks`, no message is ever put together.
  PassContext(Plan& query, const Options& settings, std::string_view pass,
              std::vector<Remark>* remarks)
      : plan(query), options(settings), pass_(pass), remarks_(remarks) {}

  Plan& plan;
  const Options& options;

  bool explaining() const { return remarks_ != nullptr; }
  bool changed() const { return changed_; }

  /// Call it before the change. An argument that is an Expr is printed as source, in backticks.
  template <class... Args>
  void fired(const Expr& at, std::string_view format, const Args&... args) {
    changed_ = true;
    if (explaining()) remark(true, at, format, text(args)...);
  }

  template <class... Args>
  void declined(const Expr& at, std::string_view format, const Args&... args) {
    if (explaining()) remark(false, at, format, text(args)...);
  }

 private:
  std::string text(const Expr& expr) const { return "`" + plan::print_briefly(plan, expr) + "`"; }
  static std::string text(const Variable* variable) { return "`" + variable->name + "`"; }
  static std::string text(std::string_view words) { return std::string(words); }
  static std::string text(int64_t number) { return std::to_string(number); }

  template <class... Texts>
  void remark(bool fired, const Expr& at, std::string_view format, const Texts&... texts) {
    add({pass_, fired, at.place, fmt::vformat(format, fmt::make_format_args(texts...))});
  }

  void add(Remark remark);

  std::string_view pass_;
  std::vector<Remark>* remarks_;
  bool changed_ = false;
};

}  // namespace trawl::optimizer
