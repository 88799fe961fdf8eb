#pragma once

#include <deque>
#include <optional>
#include <vector>

#include "check/depth_meter.h"
#include "check/modules.h"
#include "check/plan_builder.h"
#include "check/references.h"

namespace trawl::check {

/// A function as an argument: the user's, or else every builtin of one name.
struct Function {
  const Definition* definition = nullptr;
  std::string_view name;

  friend bool operator==(const Function&, const Function&) = default;
};

/// What is passed for a parameter.
struct Argument {
  Expr* value = nullptr;  ///< Null for a function.
  Function function;
  Place place;
};

/// What the checking of every body shares: the plan so far, and the declarations in it.
///
/// A declaration is checked when first used, once for each tuple of argument types and functions.
class Program {
 public:
  Program(plan::Plan& target, const Catalog& model, const Reporter& reports)
      : plan(target),
        catalog(model),
        reporter(reports),
        build(target, model),
        depth(target, reports) {}

  plan::Plan& plan;
  const Catalog& catalog;
  const Reporter reporter;
  PlanBuilder build;
  DepthMeter depth;
  References references;

  /// The annotated type of each parameter; null for one that has none.
  const std::vector<TypeRef>& parameter_types(const Definition& definition);

  /// A kCall or kConstant. The arguments are as many as the parameters, and of annotated types.
  Expr* call(const Definition& definition, std::span<const Argument> arguments, Place place);

  /// Checks the declarations that the query did not use, and looks for recursion.
  void check_unused(const Modules& modules);

  /// Each expression is checked between these two, which enforce check/limits.h.
  void enter_expression(Place place);
  void leave_expression(const Expr& result);

 private:
  /// All that a body can tell about an argument.
  struct Shape {
    TypeRef type = nullptr;  ///< Null for a function.
    Function function;
  };

  struct Specialisation {
    std::vector<Shape> shapes;
    std::optional<uint32_t> declaration;  ///< In the plan, once its body has been checked.
  };

  struct Progress {
    std::optional<std::vector<TypeRef>> parameter_types;
    std::vector<Specialisation> specialisations;
    size_t open = 0;  ///< How many specialisations are being checked.
  };

  Progress& progress_of(const Definition& definition);
  bool is_generic(const Definition& definition);

  /// An index of Plan::declarations; nothing if the function turns out to be recursive.
  std::optional<uint32_t> specialise(const Definition& definition, std::vector<Shape> shapes,
                                     Place call);
  plan::Declaration lower(const Definition& definition, std::span<const Shape> shapes,
                          const Reporter& body_reporter);
  std::vector<Shape> annotated_shapes(const Definition& definition);

  std::deque<Progress> progress_;
  size_t open_expressions_ = 0;
  size_t work_ = 0;
};

}  // namespace trawl::check
