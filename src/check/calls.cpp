// Calls of the user's functions, of builtins and of operators.

#include <fmt/core.h>

#include <algorithm>

#include "builtins/signature.h"
#include "check/body_checker.h"
#include "check/call_mistakes.h"
#include "check/template_type.h"
#include "check/type_rules.h"

namespace trawl::check {
namespace {

using syntax::NodeKind;

/// The key function is always the second of two parameters.
bool takes_key_function(std::string_view name) {
  return builtins::signature_of(*builtins::find_builtins(name)[0]).parameters.back().key_function;
}

}  // namespace

Expr* BodyChecker::call(const Node& node) {
  const std::optional<Function> callee = find_callee(node);
  const auto written = node.children.subspan(node.flag ? 1 : 0);
  if (callee == Function{nullptr, "sourceConfigText"} && written.size() == 1 &&
      written[0]->is(NodeKind::kPath)) {
    return path(*written[0], Ending::kConfigText);
  }
  const TypeRef type_argument = node.flag ? type(node[0]) : nullptr;
  std::vector<Argument> arguments;
  arguments.reserve(written.size());
  for (const Node* argument : written) {
    arguments.push_back(argument->is(NodeKind::kName)
                            ? resolve(*argument)
                            : Argument{check(*argument), {}, argument->place});
  }
  if (!callee) return build_.error(node.place);
  return invoke(*callee, std::move(arguments), node.place, type_argument);
}

Expr* BodyChecker::invoke(Function function, std::vector<Argument> arguments, Place place,
                          TypeRef type_argument) {
  const bool needs_type = function == Function{nullptr, "extractJson"};
  if (needs_type != (type_argument != nullptr)) {
    return fail({Code::kArgumentCount, place,
                 needs_type ? "`extractJson` needs a type" : "this function takes no type",
                 needs_type ? "as in `extractJson[{up: Bool}](text)`" : ""});
  }
  if (function.definition != nullptr) {
    return call_definition(*function.definition, std::move(arguments), place);
  }
  if (arguments.size() == 2 && takes_key_function(function.name)) {
    return call_with_key(function.name, value_of(arguments[0]), arguments[1], place);
  }
  std::vector<Expr*> values;
  values.reserve(arguments.size());
  for (const Argument& argument : arguments) values.push_back(value_of(argument));
  if (function.name == "textfsm" && values.size() == 2) {
    type_argument = template_row_type(*values[0], plan_, reporter_);
    if (is_error(type_argument)) return build_.error(place);
  }
  return call_builtin(function.name, std::move(values), place, type_argument);
}

Expr* BodyChecker::call_definition(const Definition& definition, std::vector<Argument> arguments,
                                   Place place) {
  const std::vector<TypeRef>& wanted = program_.parameter_types(definition);
  if (arguments.size() != wanted.size()) {
    return fail(wrong_argument_count(definition.name(), wanted.size(), arguments.size(), place));
  }
  bool sound = !reporter_.names_only();
  for (size_t i = 0; i < wanted.size(); ++i) {
    Expr*& value = arguments[i].value;
    if (wanted[i] != nullptr) {
      const std::string_view name = definition.syntax->parameters[i].name.text;
      value = require(value_of(arguments[i]), wanted[i], fmt::format("the argument `{}`", name));
    }
    sound &= value == nullptr || !is_error(value->type);
  }
  return sound ? program_.call(definition, arguments, place) : build_.error(place);
}

/// The builtin gets the collection, and the list of its elements' keys.
Expr* BodyChecker::call_with_key(std::string_view name, Expr* items, const Argument& key,
                                 Place place) {
  if (key.value != nullptr && !is_error(key.value->type)) {
    return fail({Code::kNotAFunction, key.place,
                 fmt::format("`{}` takes the name of a function here", name),
                 "declare one, as in `nameOf(x) = x.name;`"});
  }
  items = collection(items, "the first argument");
  if (is_error(items->type) || key.value != nullptr) return build_.error(place);
  return build_.share(items, "items", [&](const PlanBuilder::Use& use) {
    const plan::Variable* item = plan_.variable("item", items->type->element);
    Expr* value = invoke(key.function, {{plan_.use(item, key.place), {}, key.place}}, key.place);
    Expr* loop =
        plan_.make({.op = Op::kForeach, .place = items->place, .args = {use()}, .variable = item});
    Expr* keys = plan_.make({Op::kComprehension,
                             plan_.types.list(value->type),
                             key.place,
                             {loop, plan_.make({Op::kSelect, nullptr, key.place, {value}})}});
    return call_builtin(name, {use(), keys}, place);
  });
}

Expr* BodyChecker::call_builtin(std::string_view name, std::vector<Expr*> arguments, Place place,
                                TypeRef type_argument) {
  const std::vector<TypeRef> types = types_of(arguments);
  if (std::ranges::any_of(types, is_error)) return build_.error(place);
  const auto overload = choose_overload(builtins::find_builtins(name), types, type_argument,
                                        program_.catalog, plan_.types);
  if (!overload) return fail(no_overload(name, types, place));
  if (const auto bag = overload->bag_as_list) {
    if (name == "[]" || name == "limit") return fail(needs_list(name, arguments[*bag]->place));
    warn_bag_as_list(arguments[*bag]->place);
  }
  if (overload->mixes_list_and_bag && is_comparison(name)) {
    reporter_.report({Code::kBagAgainstList, place,
                      "a Bag is compared with a List, so the List's order is ignored",
                      "say so with `bag(...)`, or sort the Bag with `order(...)`"});
  }
  return build_.call(*overload, std::move(arguments), place);
}

}  // namespace trawl::check
