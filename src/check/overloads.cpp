#include "check/overloads.h"

#include <array>

#include "base/error.h"
#include "builtins/signature.h"
#include "check/type_rules.h"
#include "check/written_types.h"

namespace trawl::check {
namespace {

using builtins::TypePattern;

/// One attempt to give a signature's variables the types of some arguments.
class Binding {
 public:
  Binding(TypeRef type_argument, const Catalog& catalog, TypePool& types)
      : unbound_(type_argument != nullptr ? type_argument : scalar_type(TypeKind::kNothing)),
        catalog_(catalog),
        types_(types) {}

  std::optional<Overload> attempt(const builtins::Builtin& builtin,
                                  std::span<const TypeRef> arguments) && {
    const builtins::Signature& signature = builtins::signature_of(builtin);
    if (signature.parameters.size() != arguments.size()) return std::nullopt;
    for (argument_ = 0; argument_ < arguments.size(); ++argument_) {
      const builtins::Parameter& parameter = signature.parameters[argument_];
      const TypeRef actual = arguments[argument_];
      if (!match(parameter.type, parameter.key_function ? actual->element : actual)) {
        return std::nullopt;
      }
    }
    for (size_t i = 0; i < arguments.size(); ++i) {
      const builtins::Parameter& parameter = signature.parameters[i];
      overload_.parameters.push_back(
          parameter.key_function ? arguments[i] : instantiate(parameter.type, arguments[i]));
    }
    overload_.builtin = &builtin;
    overload_.result = instantiate(signature.result);
    return std::move(overload_);
  }

 private:
  static bool is_variable(const TypePattern& pattern) { return pattern.name.size() == 1; }
  static bool is_generic(const TypePattern& pattern) {
    return !pattern.parts.empty() && pattern.name != "{}";
  }
  TypeRef& variable(const TypePattern& pattern) { return variables_.at(pattern.name[0] - 'A'); }

  bool match(const TypePattern& pattern, TypeRef actual) {
    if (is_variable(pattern)) return bind(variable(pattern), actual);
    if (!is_generic(pattern)) return accept(fit(actual, instantiate(pattern)));
    if (fits_anywhere(actual)) return true;
    return accept(fit_generic(pattern.name, actual)) && match(pattern.parts[0], actual->element);
  }

  Fit fit_generic(std::string_view name, TypeRef actual) {
    if (name == "Coll") all_lists_ &= actual->is(TypeKind::kList);
    if (name == "Coll" || name == "Bag") return actual->is_collection() ? Fit::kYes : Fit::kNo;
    if (name == "List" && actual->is(TypeKind::kBag)) return Fit::kBagAsList;
    return actual->is(generic_kind(name)) ? Fit::kYes : Fit::kNo;
  }

  bool accept(Fit outcome) {
    if (outcome == Fit::kBagAsList) overload_.bag_as_list = argument_;
    return outcome != Fit::kNo;
  }

  bool bind(TypeRef& bound, TypeRef actual) {
    const CommonType common = common_type(bound == nullptr ? actual : bound, actual, types_);
    overload_.mixes_list_and_bag |= common.mixes_list_and_bag;
    bound = common.type;
    return bound != nullptr;
  }

  /// `actual` is the type of the argument, if the pattern is a parameter's.
  TypeRef instantiate(const TypePattern& pattern, TypeRef actual = nullptr) {
    if (is_variable(pattern)) return variable(pattern) != nullptr ? variable(pattern) : unbound_;
    if (pattern.name == "{}") return instantiate_record(pattern);
    if (!is_generic(pattern)) {
      const TypeRef named = type_named(pattern.name, catalog_);
      expect(named != nullptr, "a known type in a signature");
      return named;
    }
    const TypeRef element = instantiate(pattern.parts[0]);
    const bool ordered = actual != nullptr ? !actual->is(TypeKind::kBag) : all_lists_;
    const TypeKind kind = pattern.name != "Coll" ? generic_kind(pattern.name)
                          : ordered              ? TypeKind::kList
                                                 : TypeKind::kBag;
    if (actual != nullptr && actual->is(kind) && actual->element == element) return actual;
    return types_.generic(kind, element);
  }

  TypeRef instantiate_record(const TypePattern& pattern) {
    std::vector<Field> fields;
    fields.reserve(pattern.parts.size());
    for (const TypePattern& part : pattern.parts) {
      fields.push_back({std::string(part.field), instantiate(part), part.nullable});
    }
    return types_.record(std::move(fields));
  }

  TypeRef unbound_;
  const Catalog& catalog_;
  TypePool& types_;
  std::array<TypeRef, 26> variables_{};
  bool all_lists_ = true;
  size_t argument_ = 0;
  Overload overload_;
};

}  // namespace

std::optional<Overload> choose_overload(std::span<const builtins::Builtin* const> candidates,
                                        std::span<const TypeRef> arguments, TypeRef type_argument,
                                        const Catalog& catalog, TypePool& types) {
  for (const builtins::Builtin* candidate : candidates) {
    auto overload = Binding(type_argument, catalog, types).attempt(*candidate, arguments);
    if (overload) return overload;
  }
  return std::nullopt;
}

}  // namespace trawl::check
