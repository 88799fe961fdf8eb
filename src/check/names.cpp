// What a name refers to: innermost first, locals, declarations, imports, then the library.

#include <fmt/core.h>

#include <ranges>

#include "check/body_checker.h"
#include "check/type_rules.h"
#include "syntax/nearest_name.h"

namespace trawl::check {
namespace {

bool is_library_function(std::string_view name) {
  return !name.starts_with('_') && !builtins::find_builtins(name).empty();
}

}  // namespace

const plan::Variable* BodyChecker::bind(std::string_view name, TypeRef type) {
  const plan::Variable* variable = plan_.variable(std::string(name), type);
  locals_.push_back({Local::Kind::kValue, name, variable});
  return variable;
}

void BodyChecker::bind_function(std::string_view name, Function function) {
  locals_.push_back({Local::Kind::kFunction, name, nullptr, function});
}

std::optional<Argument> BodyChecker::find_bound(const Node& name) {
  const Place place = name.place;
  for (const Local& local : std::views::reverse(locals_)) {
    if (local.kind == Local::Kind::kRow) {
      const TypeRef row = local.variable->type;
      if (is_error(row)) return Argument{build_.error(place), {}, place};
      const auto index = row->is(TypeKind::kRecord) ? row->find(name.text) : std::nullopt;
      if (!index) continue;
      return Argument{build_.field(plan_.use(local.variable, place), *index, place), {}, place};
    }
    if (local.name != name.text || local.kind == Local::Kind::kGrouped) continue;
    if (local.variable != nullptr) return Argument{plan_.use(local.variable, place), {}, place};
    if (local.function.name.empty()) return Argument{build_.error(place), {}, place};
    return Argument{nullptr, local.function, place};
  }
  const std::optional<Function> declared = find_declared(name);
  if (!declared) return std::nullopt;
  if (!declared->definition->syntax->parameters.empty()) return Argument{nullptr, *declared, place};
  return Argument{call_definition(*declared->definition, {}, place), {}, place};
}

std::optional<Function> BodyChecker::find_declared(const Node& name) {
  const Definition* definition = module_.find({name.text, name.text_place()}, reporter_);
  if (definition == nullptr) return std::nullopt;
  if (owner_ != nullptr) program_.references.add(*owner_, *definition, name.text_place());
  return Function{definition, name.text};
}

std::optional<Function> BodyChecker::find_callee(const Node& call) {
  bool names_a_value = false;
  for (const Local& local : std::views::reverse(locals_)) {
    if (local.name != call.text) continue;
    if (local.kind == Local::Kind::kFunction) {
      return local.function.name.empty() ? std::nullopt : std::optional(local.function);
    }
    names_a_value = true;
  }
  if (const auto declared = find_declared(call)) return declared;
  if (is_library_function(call.text)) return Function{nullptr, call.text};
  if (names_a_value) {
    fail(
        {Code::kNotAFunction, call.text_place(), fmt::format("`{}` is not a function", call.text)});
  } else {
    fail({Code::kUnknownFunction, call.text_place(),
          fmt::format("unknown function `{}`", call.text), advice_on_unknown(call.text),
          nearest_name(call.text)});
  }
  return std::nullopt;
}

Argument BodyChecker::resolve(const Node& name) {
  if (const auto bound = find_bound(name)) return *bound;
  if (name.text == "network") {
    return {plan_.make({Op::kNetwork, program_.catalog.network(), name.place}), {}, name.place};
  }
  if (is_library_function(name.text)) return {nullptr, {nullptr, name.text}, name.place};
  return {unknown_name(name), {}, name.place};
}

Expr* BodyChecker::value_of(const Argument& argument) {
  if (argument.value != nullptr) return argument.value;
  const std::string_view name = argument.function.name;
  const std::string advice = advice_on_unknown(name);
  return fail({Code::kFunctionAsValue, argument.place,
               fmt::format("`{}` is a function, not a value", name),
               advice.empty() ? fmt::format("call it, as in `{}(...)`", name) : advice});
}

Expr* BodyChecker::unknown_name(const Node& name) {
  const std::string advice = advice_on_unknown(name.text);
  return fail({Code::kUnknownName, name.place, fmt::format("unknown name `{}`", name.text), advice,
               advice.empty() ? nearest_name(name.text) : ""});
}

std::string BodyChecker::nearest_name(std::string_view written) const {
  syntax::NearestName nearest(written);
  for (const Local& local : locals_) {
    if (local.kind == Local::Kind::kRow) {
      for (const Field& field : local.variable->type->fields) nearest.consider(field.name);
    } else if (local.kind != Local::Kind::kGrouped) {
      nearest.consider(local.name);
    }
  }
  for (const auto& declaration : module_.tree.declarations) nearest.consider(declaration.name.text);
  for (const Module* imported : module_.imports) {
    for (const auto& declaration : imported->tree.declarations) {
      if (declaration.exported) nearest.consider(declaration.name.text);
    }
  }
  for (const std::string_view word : {"network", "true", "false"}) nearest.consider(word);
  for (const builtins::Builtin* builtin : builtins::all_builtins()) {
    if (std::islower(builtin->name()[0]) != 0 && builtin->name() != "in") {
      nearest.consider(builtin->name());
    }
  }
  for (const TypeRef type : program_.catalog.named_types()) {
    if (type->is(TypeKind::kOneOf) && std::isupper(written[0]) != 0) nearest.consider(type->name);
  }
  return nearest.best();
}

std::string BodyChecker::advice_on_unknown(std::string_view written) const {
  for (const Local& local : locals_) {
    if (local.kind == Local::Kind::kGrouped && local.name == written) {
      return "its scope ended at `group`; put it in the key or in the grouped value";
    }
  }
  for (const Module* imported : module_.imports) {
    const Definition* hidden = imported->find_own(written);
    if (hidden != nullptr && !hidden->syntax->exported) {
      return "an imported module declares it, but without `export`";
    }
  }
  std::string choices;
  size_t count = 0;
  for (const TypeRef type : program_.catalog.named_types()) {
    if (std::isupper(written[0]) == 0 || !type->is(TypeKind::kOneOf)) continue;
    if (type->name == written)
      return fmt::format("name a value: `{}.{}`", written, type->fields[0].name);
    if (type->find(written) && ++count <= 3) {
      choices += fmt::format("{}`{}.{}`", count > 1 ? " or " : "", type->name, written);
    }
  }
  return choices.empty() ? "" : "an enum value needs its type, as in " + choices;
}

}  // namespace trawl::check
