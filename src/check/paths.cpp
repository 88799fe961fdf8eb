// Chains of fields and indexes, and the enum values that look like them.

#include <fmt/core.h>

#include "check/body_checker.h"
#include "check/type_rules.h"

namespace trawl::check {
namespace {

using syntax::NodeKind;

Place reaching(uint32_t first_token, const syntax::Node& last) {
  return {last.place.file, first_token, last.place.last_token};
}

std::string advice_on_fields(TypeRef record) {
  if (!record->name.empty()) return fmt::format("`trawl schema {}` lists them", record->name);
  return record->find("data") ? "a match keeps its captures in `.data`" : "";
}

}  // namespace

Expr* BodyChecker::path(const Node& node, Ending ending) {
  Steps steps = node.children.subspan(1);
  Expr* start = path_start(node[0], steps);
  return follow(start, steps, ending, node.place.first_token);
}

Expr* BodyChecker::path_start(const Node& start, Steps& steps) {
  if (!start.is(NodeKind::kName) || !steps[0]->is(NodeKind::kField) || steps[0]->flag) {
    return check(start);
  }
  const TypeRef named = program_.catalog.find_type(start.text);
  if (named == nullptr || !named->is(TypeKind::kOneOf)) return check(start);
  const std::optional<Argument> bound = find_bound(start);
  return bound ? value_of(*bound) : alternative(named, start, steps);
}

Expr* BodyChecker::alternative(TypeRef one_of, const Node& start, Steps& steps) {
  const Node& name = *steps[0];
  const bool called = steps.size() > 1 && steps[1]->is(NodeKind::kArguments);
  const Node& last = *steps[called ? 1 : 0];
  const Place place = reaching(start.place.first_token, last);
  steps = steps.subspan(called ? 2 : 1);

  std::vector<Expr*> values;
  for (const Node* value : last.children) values.push_back(check(*value));
  const std::optional<size_t> index = find_alternative(one_of, name);
  if (!index) return build_.error(place);
  const TypeRef carried = one_of->fields[*index].type;
  if (carried == nullptr) {
    if (!called) return plan_.literal(one_of, static_cast<Word>(*index), place);
    return fail({Code::kCarriedValue, place, fmt::format("`{}` carries no value", name.text)});
  }
  if (values.size() != 1) {
    return fail({Code::kCarriedValue, place,
                 fmt::format("`{}` carries one value, of type {}", name.text, describe(carried))});
  }
  values[0] = require(values[0], carried, "the carried value");
  return plan_.make(
      {Op::kAlternative, one_of, place, std::move(values), static_cast<uint32_t>(*index)});
}

/// `guarded` says that the `?.` of the first step has been dealt with.
Expr* BodyChecker::follow(Expr* value, Steps steps, Ending ending, uint32_t first_token,
                          bool guarded) {
  const bool wants_text = ending == Ending::kConfigText;
  for (; !steps.empty(); steps = steps.subspan(1), guarded = false) {
    const Node& next = *steps[0];
    if (next.flag && !guarded) {
      program_.enter_expression(next.place);
      Expr* result = build_.if_present(
          value, [&](Expr* present) { return follow(present, steps, ending, first_token, true); },
          wants_text ? build_.string("", next.place) : nullptr);
      program_.leave_expression(*result);
      return result;
    }
    if (steps.size() > 1 && steps[1]->is(NodeKind::kArguments)) {
      return fail({Code::kNotAFunction, next.text_place(), "values have no methods",
                   fmt::format("a function is called as `{}(value)`", next.text)});
    }
    if (wants_text && steps.size() == 1 && next.is(NodeKind::kField)) {
      return config_text(value, next, first_token);
    }
    value = step(value, next, first_token);
  }
  return wants_text ? build_.call("sourceConfigText", {value}, value->place) : value;
}

Expr* BodyChecker::step(Expr* value, const Node& node, uint32_t first_token) {
  const Place place = reaching(first_token, node);
  if (node.is(NodeKind::kField)) return field(value, node, place);
  if (node[0].is(NodeKind::kString) && !value->type->is_collection()) {
    return field(value, node[0], place);
  }
  return call_builtin("[]", {value, check(node[0])}, place);
}

Expr* BodyChecker::field(Expr* value, const Node& name, Place place) {
  const TypeRef owner = value->type;
  if (is_error(owner)) return value;
  if (owner->is(TypeKind::kNothing)) {
    const TypeRef having_it = plan_.types.record({{std::string(name.text), owner}});
    return build_.field(build_.convert(value, having_it), 0, place);
  }
  const bool is_record = owner->is(TypeKind::kRecord);
  if (const auto index = is_record ? owner->find(name.text) : std::nullopt) {
    return build_.field(value, *index, place);
  }
  Finding finding{is_record ? Code::kUnknownField : Code::kNotARecord, name.text_place(),
                  fmt::format("{} has no field `{}`", describe(owner), name.text)};
  if (is_record) {
    finding.advice = advice_on_fields(owner);
    finding.suggestion = nearest_field(owner, name.text);
  } else if (owner->is_collection()) {
    finding.advice = "use `foreach` to reach its elements";
  } else if (owner->is(TypeKind::kOneOf)) {
    finding.advice = "use `when` to take it apart";
  }
  return fail(std::move(finding));
}

/// `sourceConfigText(owner.f)`: a field without config lines of its own has those of its owner.
Expr* BodyChecker::config_text(Expr* owner, const Node& last_step, uint32_t first_token) {
  const Place place = reaching(first_token, last_step);
  const auto text_of = [&](Expr* value) { return build_.call("sourceConfigText", {value}, place); };
  return build_.share(owner, "owner", [&](const PlanBuilder::Use& use_owner) {
    Expr* own_text = text_of(field(use_owner(), last_step, place));
    return build_.share(own_text, "text", [&](const PlanBuilder::Use& use_text) {
      Expr* unlinked = build_.call("==", {use_text(), build_.string("", place)}, place);
      return build_.choice(unlinked, text_of(use_owner()), use_text(), place);
    });
  });
}

}  // namespace trawl::check
