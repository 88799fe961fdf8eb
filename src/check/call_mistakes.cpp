#include "check/call_mistakes.h"

#include <fmt/core.h>

#include <algorithm>

#include "builtins/signature.h"
#include "check/overloads.h"

namespace trawl::check {
namespace {

std::string describe_all(std::span<const TypeRef> types, std::string_view separator) {
  std::string text;
  for (const TypeRef type : types) text.append(text.empty() ? "" : separator) += describe(type);
  return text;
}

/// How to turn a String into an `other`, or the reverse.
std::string advice_on_string(std::string_view symbol, TypeRef other) {
  if (other->is(TypeKind::kString)) return symbol == "in" ? "use `contains` or `matches`" : "";
  if (symbol == "+") return "make text of a value with `toString`";
  switch (other->kind) {
    case TypeKind::kOneOf:
      return fmt::format("write a value as in `{}.{}`", other->name, other->fields[0].name);
    case TypeKind::kIpAddress: return "make an address of text with `ipAddress`";
    case TypeKind::kIpSubnet: return "make a subnet of text with `ipSubnet`";
    case TypeKind::kMacAddress: return "make a MAC address of text with `macAddress`";
    default: return {};
  }
}

std::string advice_on_operands(std::string_view symbol, TypeRef left, TypeRef right) {
  if (symbol == "in" && right->is_collection()) {
    right = right->element;
    if (left->is(TypeKind::kIpAddress) && right->is(TypeKind::kIpSubnet)) {
      return "to look inside the subnets, use `ipAddressSet(...)`";
    }
  }
  if (left->is(TypeKind::kString)) return advice_on_string(symbol, right);
  return right->is(TypeKind::kString) ? advice_on_string(symbol, left) : "";
}

Finding wrong_operands(std::string_view symbol, std::span<const TypeRef> operands, Place place) {
  if (symbol == "[]") {
    return {
        Code::kNoOverload, place,
        fmt::format("{} cannot be indexed by {}", describe(operands[0]), describe(operands[1]))};
  }
  return {Code::kNoOverload, place,
          fmt::format("`{}` cannot {} {}", symbol, is_comparison(symbol) ? "compare" : "take",
                      describe_all(operands, " and ")),
          operands.size() == 2 ? advice_on_operands(symbol, operands[0], operands[1]) : ""};
}

}  // namespace

Finding wrong_argument_count(std::string_view function, size_t wanted, size_t given, Place place) {
  return {Code::kArgumentCount, place,
          fmt::format("`{}` takes {} argument{}, not {}", function, wanted, wanted == 1 ? "" : "s",
                      given)};
}

Finding no_overload(std::string_view name, std::span<const TypeRef> arguments, Place place) {
  if (std::isalpha(name[0]) == 0 || name == "in") return wrong_operands(name, arguments, place);
  const auto overloads = builtins::find_builtins(name);
  const auto count_of = [](const builtins::Builtin* builtin) {
    return builtins::signature_of(*builtin).parameters.size();
  };
  Finding finding =
      std::ranges::count(overloads, arguments.size(), count_of) == 0
          ? wrong_argument_count(name, count_of(overloads[0]), arguments.size(), place)
          : Finding{Code::kNoOverload, place,
                    fmt::format("`{}` cannot take ({})", name, describe_all(arguments, ", "))};
  for (const builtins::Builtin* overload : overloads) {
    const std::string_view signature = overload->signature;
    finding.advice += finding.advice.empty() ? "it takes " : " or ";
    finding.advice += signature.substr(name.size(), signature.rfind(") -> ") + 1 - name.size());
  }
  return finding;
}

Finding needs_list(std::string_view name, Place place) {
  return {Code::kNeedsList, place,
          fmt::format("{} needs a List, and this is a Bag, which has no order",
                      name == "limit" ? "`limit`" : "indexing"),
          "sort it first, with `order by` or `order(...)`"};
}

}  // namespace trawl::check
