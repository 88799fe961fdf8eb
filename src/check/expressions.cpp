// Lists, records, operators, `if` and `when`.

#include <fmt/core.h>

#include <algorithm>

#include "check/body_checker.h"
#include "check/literals.h"
#include "check/type_rules.h"
#include "check/written_types.h"

namespace trawl::check {

using syntax::NodeKind;

Expr* BodyChecker::check(const Node& node) {
  program_.enter_expression(node.place);
  Expr* result = lower(node);
  program_.leave_expression(*result);
  return result;
}

Expr* BodyChecker::lower(const Node& node) {
  switch (node.kind) {
    case NodeKind::kNull: return plan_.literal(type(node[0]), kNull, node.place);
    case NodeKind::kName: return value_of(resolve(node));
    case NodeKind::kCall: return call(node);
    case NodeKind::kParentheses: return check(node[0]);
    case NodeKind::kList: return list(node);
    case NodeKind::kRecord: return record(node);
    case NodeKind::kPath: return path(node);
    case NodeKind::kUnary: return call_builtin(node.text, {check(node[0])}, node.place);
    case NodeKind::kBinary: return binary(node);
    case NodeKind::kIf: return conditional(node);
    case NodeKind::kWhen: return when(node);
    case NodeKind::kComprehension: return comprehension(node);
    default: return lower_literal(node, plan_, reporter_);
  }
}

TypeRef BodyChecker::type(const Node& written) {
  return resolve_type(written, program_.catalog, plan_.types, reporter_);
}

Expr* BodyChecker::fail(Finding finding) {
  const Place place = finding.place;
  reporter_.report(std::move(finding));
  return build_.error(place);
}

void BodyChecker::warn_bag_as_list(Place place) {
  reporter_.report({Code::kBagAsList, place, "a Bag is used as a List, so its order matters",
                    "sort it with `order`, or ask for a Bag"});
}

Expr* BodyChecker::require(Expr* value, TypeRef wanted, std::string_view role) {
  const Fit outcome = fit(value->type, wanted);
  if (outcome == Fit::kNo) {
    return fail(
        {Code::kMismatch, value->place,
         fmt::format("{} must be {}, not {}", role, describe(wanted), describe(value->type))});
  }
  if (outcome == Fit::kBagAsList) warn_bag_as_list(value->place);
  return build_.convert(value, wanted);
}

Expr* BodyChecker::condition(const Node& node, std::string_view role) {
  return require(check(node), scalar_type(TypeKind::kBool), role);
}

TypeRef BodyChecker::unify(std::span<Expr*> values, std::string_view role) {
  TypeRef common = scalar_type(TypeKind::kNothing);
  for (const Expr* value : values) {
    const TypeRef next = common_type(common, value->type, plan_.types).type;
    if (next == nullptr) {
      return fail({Code::kNoCommonType, value->place, fmt::format("{} must have one type", role),
                   fmt::format("this is {}, but what comes before is {}", describe(value->type),
                               describe(common))})
          ->type;
    }
    common = next;
  }
  for (Expr*& value : values) value = build_.convert(value, common);
  return common;
}

Expr* BodyChecker::list(const Node& node) {
  std::vector<Expr*> elements;
  elements.reserve(node.children.size());
  for (const Node* element : node.children) elements.push_back(check(*element));
  const TypeRef element = unify(elements, "the elements of a list");
  if (is_error(element)) return build_.error(node.place);
  return plan_.make({Op::kList, plan_.types.list(element), node.place, std::move(elements)});
}

Expr* BodyChecker::record(const Node& node) {
  std::vector<Expr*> values;
  values.reserve(node.children.size());
  for (const Node* entry : node.children) values.push_back(check((*entry)[0]));
  const TypeRef made = record_type(node, types_of(values), plan_.types, reporter_);
  return plan_.make({Op::kRecord, made, node.place, std::move(values)});
}

Expr* BodyChecker::binary(const Node& node) {
  const std::string_view symbol = node.text;
  if (symbol == "&&" || symbol == "||") {
    const bool both = symbol == "&&";
    const std::string_view role = both ? "an operand of `&&`" : "an operand of `||`";
    return plan_.make({both ? Op::kAnd : Op::kOr,
                       scalar_type(TypeKind::kBool),
                       node.place,
                       {condition(node[0], role), condition(node[1], role)}});
  }
  std::vector<Expr*> operands = {check(node[0]), check(node[1])};
  for (const size_t side : {0, 1}) {
    if (operands[side]->type->is(TypeKind::kInteger) &&
        operands[1 - side]->type->is(TypeKind::kFloat) && symbol != "in") {
      operands[side] = build_.to_float(operands[side], is_comparison(symbol));
    }
  }
  Expr* result = call_builtin(symbol, std::move(operands), node.place);
  return node.flag ? build_.call("!", {result}, node.place) : result;
}

Expr* BodyChecker::conditional(const Node& node) {
  std::vector<Expr*> parts = {condition(node[0], "the condition of `if`"), check(node[1]),
                              check(node[2])};
  const TypeRef common = unify(std::span(parts).subspan(1), "the branches of `if`");
  return plan_.make({Op::kIf, common, node.place, std::move(parts)});
}

Expr* BodyChecker::when(const Node& node) {
  Expr* subject = check(node[0]);
  if (!subject->type->is(TypeKind::kOneOf) && !is_error(subject->type)) {
    subject = fail({Code::kNotAOneOf, subject->place,
                    fmt::format("`when` takes an enum or a OneOf, not {}", describe(subject->type)),
                    "for other values use `if`"});
  }
  Expr* result = plan_.make({.op = Op::kWhen, .place = node.place, .args = {subject}});
  std::vector<Expr*> values;
  for (const Node* written : node.children.subspan(1)) {
    result->args.push_back(arm(*written, subject->type));
    values.push_back(result->args.back()->args[0]);
  }
  result->type = unify(values, "the arms of `when`");
  for (size_t i = 0; i < values.size(); ++i) result->args[i + 1]->args[0] = values[i];
  warn_missing_arms(*result, subject->place);
  return result;
}

Expr* BodyChecker::arm(const Node& node, TypeRef subject) {
  const Node* type_name = node.children[1];
  const Node* binding = node.children[2];
  Expr* made = plan_.make({.op = Op::kArm, .place = node.place, .index = plan::kOtherwise});
  TypeRef carried = error_type();
  if (!node.flag && !is_error(subject)) {
    if (type_name != nullptr && type_name->text != subject->name) {
      fail({.code = Code::kMismatch,
            .place = type_name->place,
            .message = fmt::format("the subject is {}, not {}", subject->name, type_name->text),
            .suggestion = subject->name});
    } else if (const auto index = find_alternative(subject, node)) {
      made->index = *index;
      carried = subject->fields[*index].type;
    }
  }
  const size_t outer_locals = locals_.size();
  if (binding != nullptr) {
    if (carried == nullptr) {
      carried = fail({Code::kCarriedValue, binding->place,
                      fmt::format("`{}` carries no value", node.text)})
                    ->type;
    }
    made->variable = bind(binding->text, carried);
  }
  made->args = {check(node[0])};
  locals_.resize(outer_locals);
  return made;
}

std::optional<size_t> BodyChecker::find_alternative(TypeRef one_of, const Node& name) {
  const auto index = one_of->find(name.text);
  if (!index) {
    fail({.code = Code::kUnknownAlternative,
          .place = name.text_place(),
          .message = fmt::format("{} has no alternative `{}`", one_of->name, name.text),
          .advice = fmt::format("`trawl schema {}` lists them", one_of->name),
          .suggestion = nearest_field(one_of, name.text)});
  }
  return index;
}

void BodyChecker::warn_missing_arms(const Expr& when_expr, Place place) {
  const std::vector<Field>& alternatives = when_expr.args[0]->type->fields;
  std::vector<bool> covered(alternatives.size());
  for (const Expr* written : std::span(when_expr.args).subspan(1)) {
    if (written->index == plan::kOtherwise) return;
    covered[written->index] = true;
  }
  const auto missing = std::count(covered.begin(), covered.end(), false);
  if (missing == 0) return;
  const auto first = std::find(covered.begin(), covered.end(), false) - covered.begin();
  reporter_.report({Code::kMissingAlternatives, place,
                    fmt::format("`when` has no arm for `{}`{}", alternatives[first].name,
                                missing > 1 ? fmt::format(" and {} more", missing - 1) : ""),
                    "add `otherwise -> ...`, or the query fails on such a value"});
}

}  // namespace trawl::check
