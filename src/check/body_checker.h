#pragma once

#include <optional>
#include <span>
#include <vector>

#include "check/program.h"

namespace trawl::check {

/// Checks the body of one declaration, or the main expression, and lowers it to plan nodes.
///
/// A mistake is reported once and becomes a node of the error type, which fits anywhere. The
/// definitions are in the files named beside each group.
class BodyChecker {
 public:
  /// `owner` is null for the main expression.
  BodyChecker(Program& program, const Module& module, const Definition* owner,
              const Reporter& reporter)
      : program_(program),
        plan_(program.plan),
        build_(program.build),
        module_(module),
        owner_(owner),
        reporter_(reporter) {}

  Expr* check(const syntax::Node& node);
  TypeRef type(const syntax::Node& written);

  /// `value` as a `wanted`, of which its type must be a subtype. `role` names it in messages.
  Expr* require(Expr* value, TypeRef wanted, std::string_view role);

  /// Each brings a name into scope.
  const plan::Variable* bind(std::string_view name, TypeRef type);
  void bind_function(std::string_view name, Function function);

 private:
  using Node = syntax::Node;
  using Steps = std::span<const Node* const>;

  /// A name that is bound within the body.
  struct Local {
    enum class Kind {
      kValue,
      kFunction,  ///< With an empty Function, a parameter of which nothing is known.
      kRow,       ///< In a sort key, the selected value, whose fields are names.
      kGrouped,   ///< Was a value until a `group` ended its scope.
    };

    Kind kind;
    std::string_view name;
    const plan::Variable* variable = nullptr;
    Function function;
  };

  // expressions.cpp
  Expr* lower(const Node& node);
  Expr* fail(Finding finding);
  Expr* condition(const Node& node, std::string_view role);
  void warn_bag_as_list(Place place);
  /// Gives the values their common type, and returns it.
  TypeRef unify(std::span<Expr*> values, std::string_view role);
  Expr* list(const Node& node);
  Expr* record(const Node& node);
  Expr* binary(const Node& node);
  Expr* conditional(const Node& node);
  Expr* when(const Node& node);
  Expr* arm(const Node& node, TypeRef subject);
  std::optional<size_t> find_alternative(TypeRef one_of, const Node& name);
  void warn_missing_arms(const Expr& when_expr, Place place);

  // names.cpp
  /// What a name means if the query itself binds it.
  std::optional<Argument> find_bound(const Node& name);
  std::optional<Function> find_declared(const Node& name);
  std::optional<Function> find_callee(const Node& call);
  /// A name that may be a function's.
  Argument resolve(const Node& name);
  Expr* value_of(const Argument& argument);
  Expr* unknown_name(const Node& name);
  std::string nearest_name(std::string_view written) const;
  std::string advice_on_unknown(std::string_view written) const;

  // paths.cpp
  enum class Ending { kValue, kConfigText };
  Expr* path(const Node& node, Ending ending = Ending::kValue);
  /// Takes from `steps` those that it uses.
  Expr* path_start(const Node& start, Steps& steps);
  Expr* alternative(TypeRef one_of, const Node& start, Steps& steps);
  Expr* follow(Expr* value, Steps steps, Ending ending, uint32_t first_token, bool guarded = false);
  Expr* step(Expr* value, const Node& node, uint32_t first_token);
  Expr* field(Expr* value, const Node& name, Place place);
  Expr* config_text(Expr* owner, const Node& last_step, uint32_t first_token);

  // calls.cpp
  Expr* call(const Node& node);
  Expr* invoke(Function function, std::vector<Argument> arguments, Place place,
               TypeRef type_argument = nullptr);
  Expr* call_definition(const Definition& definition, std::vector<Argument> arguments, Place place);
  Expr* call_with_key(std::string_view name, Expr* items, const Argument& key, Place place);
  Expr* call_builtin(std::string_view name, std::vector<Expr*> arguments, Place place,
                     TypeRef type_argument = nullptr);

  // comprehensions.cpp
  Expr* comprehension(const Node& node);
  Expr* collection(Expr* value, std::string_view role);
  Expr* binder(Op op, const Node& node, Expr* value, TypeRef variable_type);
  Expr* group(const Node& node, size_t first_local);
  /// Adds the last qualifiers, and returns the type of the elements.
  TypeRef select(const Node& node, std::vector<Expr*>& parts);
  Expr* limit(Expr* list, const Node& clause);

  Program& program_;
  plan::Plan& plan_;
  PlanBuilder& build_;
  const Module& module_;
  const Definition* owner_;
  Reporter reporter_;
  std::vector<Local> locals_;  ///< Innermost last.
};

}  // namespace trawl::check
