// `foreach ... select`, with `order by` and `limit`.

#include <fmt/core.h>

#include "check/body_checker.h"
#include "check/call_mistakes.h"
#include "check/type_rules.h"

namespace trawl::check {

using syntax::NodeKind;

Expr* BodyChecker::comprehension(const Node& node) {
  const size_t first_local = locals_.size();
  std::vector<Expr*> parts;
  TypeRef element = nullptr;
  bool ordered = true;
  for (const Node* child : node.children) {
    const Node& part = *child;
    if (part.is(NodeKind::kForeach)) {
      Expr* source = collection(check(part[0]), "the source of `foreach`");
      ordered &= !source->type->is(TypeKind::kBag);
      const TypeRef item = is_error(source->type) ? source->type : source->type->element;
      parts.push_back(binder(Op::kForeach, part, source, item));
    } else if (part.is(NodeKind::kLet)) {
      Expr* value = check(part[0]);
      parts.push_back(binder(Op::kBind, part, value, value->type));
    } else if (part.is(NodeKind::kWhere)) {
      Expr* test = condition(part[0], "the condition of `where`");
      parts.push_back(plan_.make({Op::kWhere, nullptr, part.place, {test}}));
    } else if (part.is(NodeKind::kGroup)) {
      ordered = false;
      parts.push_back(group(part, first_local));
    } else if (part.is(NodeKind::kSelect)) {
      ordered |= part.children.size() > 1;
      element = select(part, parts);
    }
  }
  locals_.resize(first_local);

  const TypeRef made = is_error(element) ? element
                       : ordered         ? plan_.types.list(element)
                                         : plan_.types.bag(element);
  Expr* result = plan_.make({Op::kComprehension, made, node.place, std::move(parts)});
  const Node& last = *node.children.back();
  return last.is(NodeKind::kLimit) ? limit(result, last) : result;
}

Expr* BodyChecker::collection(Expr* value, std::string_view role) {
  const TypeRef given = value->type;
  if (given->is_collection() || is_error(given)) return value;
  if (given->is(TypeKind::kNothing)) return build_.convert(value, plan_.types.list(given));
  return fail({Code::kNotACollection, value->place,
               fmt::format("{} must be a List or a Bag, not {}", role, describe(given)),
               given->is(TypeKind::kSet) ? "a Set can only be tested, with `in`" : ""});
}

Expr* BodyChecker::binder(Op op, const Node& node, Expr* value, TypeRef variable_type) {
  return plan_.make(
      {.op = op, .place = node.place, .args = {value}, .variable = bind(node.text, variable_type)});
}

Expr* BodyChecker::group(const Node& node, size_t first_local) {
  Expr* value = check(node[0]);
  Expr* key = check(node[2]);
  if (node[1].text == node[3].text) {
    fail({Code::kRepeatedName, node[3].place, "the values and the key of a group need two names"});
  }
  for (Local& local : std::span(locals_).subspan(first_local)) local.kind = Local::Kind::kGrouped;
  const TypeRef values = is_error(value->type) ? value->type : plan_.types.bag(value->type);
  Expr* aggregate = binder(Op::kAggregate, node[1], value, values);
  aggregate->index = static_cast<uint32_t>(plan::Reduction::kCollect);
  return plan_.make({.op = Op::kGroup,
                     .place = node.place,
                     .args = {key, aggregate},
                     .variable = bind(node[3].text, key->type)});
}

TypeRef BodyChecker::select(const Node& node, std::vector<Expr*>& parts) {
  Expr* value = check(node[0]);
  Expr* selection = plan_.make({Op::kSelect, nullptr, node.place, {value}, node.flag ? 1U : 0U});
  if (node.children.size() > 1) {
    const plan::Variable* row = plan_.variable("row", value->type);
    parts.push_back(
        plan_.make({.op = Op::kBind, .place = value->place, .args = {value}, .variable = row}));
    selection->args[0] = plan_.use(row, value->place);
    locals_.push_back({.kind = Local::Kind::kRow, .variable = row});
  }
  for (const Node* key : node.children.subspan(1)) {
    selection->args.push_back(
        plan_.make({Op::kSortKey, nullptr, key->place, {check((*key)[0])}, key->flag ? 1U : 0U}));
  }
  parts.push_back(selection);
  return value->type;
}

Expr* BodyChecker::limit(Expr* list, const Node& clause) {
  Expr* count = require(check(clause[0]), scalar_type(TypeKind::kInteger), "the count of `limit`");
  if (list->type->is(TypeKind::kBag)) return fail(needs_list("limit", clause.place));
  return plan_.make({Op::kLimit, list->type, clause.place, {list, count}});
}

}  // namespace trawl::check
