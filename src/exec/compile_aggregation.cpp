// Compiles what drains a pipeline: lists, reductions, groups, `distinct`, and sorts.

#include <algorithm>

#include "exec/compiler.h"
#include "exec/control_nodes.h"
#include "exec/field_nodes.h"
#include "exec/reuse_nodes.h"
#include "exec/value_nodes.h"
#include "plan/walk.h"

namespace trawl::exec {
namespace {

using plan::Op;

Keep keep_for(uint32_t reduction) {
  constexpr Keep kKeeps[] = {Keep::kAll, Keep::kCount, Keep::kSum, Keep::kLeast, Keep::kGreatest};
  return kKeeps[reduction];
}

/// Work on threads is done once, even if each of those around it asks for the result.
template <class Make>
NodePtr drain(Aggregation aggregation, Make make) {
  const bool parallel = aggregation.pipeline.parallel;
  NodePtr node = make(std::move(aggregation));
  return parallel ? once_per_run_node(std::move(node)) : node;
}

NodePtr field_of_group(const plan::Variable* group, size_t index) {
  return path_node(group, {{index}});
}

}  // namespace

/// An aggregation under construction, and the record that each of its groups will be.
struct Compiler::Grouping {
  Aggregation aggregation;
  std::vector<GroupField> fields;
  bool key_is_fields = false;

  /// Returns the index of its field.
  size_t add_measure(const Measure& measure, const NodePtr& value) {
    for (Branch& branch : aggregation.pipeline.branches) branch.outputs.push_back(value);
    fields.push_back({false, aggregation.measures.size()});
    aggregation.measures.push_back(measure);
    return fields.size() - 1;
  }

  /// The key's fields come first, so the group's own record will do for it.
  NodePtr key(const Variable* group) const {
    return key_is_fields ? path_node(group) : field_of_group(group, 0);
  }
};

Aggregation Compiler::aggregation_of(Flow flow, std::string_view action, const Expr* subject) {
  return {.pipeline = seal(std::move(flow)), .step = add_step(action, subject)};
}

NodePtr Compiler::compile_collection(const Expr& expr, int loops) {
  const Expr& list = expr.is(Op::kLimit) ? *expr.args[0] : expr;
  if (list.is(Op::kComprehension) && plan::is_sorted(list)) {
    return compile_sort(list, expr.is(Op::kLimit) ? expr.args[1] : nullptr, loops);
  }
  if (expr.is(Op::kLookup) && !is_scan(expr, loops)) return compile_lookup(expr, loops);
  return reduce(flow_of(expr, loops), {Keep::kAll, expr.type->element, expr.place});
}

NodePtr Compiler::compile_reduction(const Expr& expr, int loops) {
  const Expr& list = *expr.args[0];
  return reduce(flow_of(list, loops), {keep_for(expr.index), list.type->element, expr.place});
}

NodePtr Compiler::reduce(Flow flow, const Measure& measure) {
  constexpr std::string_view kActions[] = {"build list", "count", "sum", "min", "max"};
  const bool counts = measure.keep == Keep::kCount;
  flow.pipeline.any_order = counts;
  for (size_t i = 0; i < flow.elements.size(); ++i) {
    flow.pipeline.branches[i].outputs = {counts ? constant_node(0) : node_of(flow.elements[i])};
  }
  Aggregation aggregation =
      aggregation_of(std::move(flow), kActions[static_cast<size_t>(measure.keep)], nullptr);
  aggregation.measures = {measure};
  return drain(std::move(aggregation), reduce_node);
}

/// Groups a flow by its elements. A record written out in the query is a key column per field.
Compiler::Grouping Compiler::group_by(Flow flow, TypeRef key, std::string_view action,
                                      const Expr& at) {
  Grouping grouping{.key_is_fields = !key->fields.empty() &&
                                     std::ranges::all_of(flow.elements, &Element::is_record)};
  std::vector<TypeRef> types = {key};
  if (grouping.key_is_fields) {
    types.clear();
    for (const Field& field : key->fields) types.push_back(field.type);
  }
  // Equal records and collections can still be told apart, so each group keeps its own first.
  std::vector<const Variable*> kept(types.size());
  for (size_t i = 0; i < types.size(); ++i) {
    if (!types[i]->orders_as_words()) kept[i] = new_variable(types[i]);
  }
  for (size_t b = 0; b < flow.elements.size(); ++b) {
    Branch& branch = flow.pipeline.branches[b];
    branch.outputs = grouping.key_is_fields ? columns_of(branch, flow.elements[b], key, at.place)
                                            : Nodes{node_of(flow.elements[b])};
    for (size_t i = 0; i < types.size(); ++i) {
      if (kept[i] == nullptr) continue;
      branch.stages.push_back(
          {Stage::Kind::kBind, kept[i], std::exchange(branch.outputs[i], path_node(kept[i]))});
    }
  }
  grouping.aggregation = aggregation_of(std::move(flow), action, at.args[0]);
  for (size_t i = 0; i < types.size(); ++i) {
    if (kept[i] == nullptr) {
      grouping.fields.push_back({true, i});
    } else {
      grouping.add_measure({Keep::kFirst, types[i]}, path_node(kept[i]));
    }
  }
  grouping.aggregation.keys = std::move(types);
  return grouping;
}

Compiler::Flow Compiler::flow_over_groups(Grouping grouping, const Variable* variable) {
  // Groups that threads made are shared, and are read on threads too.
  const bool split = grouping.aggregation.pipeline.parallel;
  NodePtr groups = drain(std::move(grouping.aggregation), [&](Aggregation aggregation) {
    return groups_node(std::move(aggregation), grouping.fields);
  });
  Flow flow{.pipeline = {.branches = {{}}}};
  flow.add({.kind = Stage::Kind::kElements,
            .variable = variable,
            .value = std::move(groups),
            .step = add_step("scan groups", nullptr),
            .split = split});
  return flow;
}

Compiler::Flow Compiler::group_flow(Flow flow, const Expr& group, int loops) {
  flow.elements.assign(flow.pipeline.branches.size(), {group.args[0], loops});
  Grouping grouping = group_by(std::move(flow), group.variable->type, "hash group by", group);
  const Variable* record = new_variable(scalar_type(TypeKind::kNothing));
  std::vector<Stage> bindings = {{Stage::Kind::kBind, group.variable, grouping.key(record)}};
  for (const Expr* aggregate : std::span(group.args).subspan(1)) {
    const Expr& value = *aggregate->args[0];
    const Keep keep = keep_for(aggregate->index);
    const size_t field =
        grouping.add_measure({keep, value.type, aggregate->place},
                             keep == Keep::kCount ? constant_node(0) : compile(value, loops));
    bindings.push_back({Stage::Kind::kBind, aggregate->variable, field_of_group(record, field)});
  }
  flow = flow_over_groups(std::move(grouping), record);
  for (const Stage& stage : bindings) flow.add(stage);
  return flow;
}

/// If the comprehension is sorted, `sort_keys` gets the keys of each element's first occurrence.
Compiler::Flow Compiler::distinct_flow(Flow flow, const Expr& comprehension, int loops,
                                       Nodes* sort_keys) {
  const Expr& select = plan::select_of(comprehension);
  const bool reads_outside = flow.reads_outside;
  Grouping grouping = group_by(std::move(flow), select.args[0]->type, "hash distinct", select);
  const Variable* record = new_variable(scalar_type(TypeKind::kNothing));
  for (const Expr* key : std::span(select.args).subspan(1)) {
    const size_t field =
        grouping.add_measure({Keep::kFirst, key->args[0]->type},
                             compile(*key->args[0], plan::loops_at_select(comprehension, loops)));
    sort_keys->push_back(field_of_group(record, field));
  }
  NodePtr element = grouping.key(record);
  flow = flow_over_groups(std::move(grouping), record);
  flow.elements = {{.node = std::move(element)}};
  flow.reads_outside = reads_outside;
  return flow;
}

/// The builtin is quickest on short lists. A long one is grouped instead, which can go to disk.
NodePtr Compiler::compile_distinct(const Expr& distinct, int loops) {
  const TypeRef type = distinct.args[0]->type;
  NodePtr argument = compile(*distinct.args[0], loops);
  const Variable* list = new_variable(type);
  const Variable* record = new_variable(scalar_type(TypeKind::kNothing));
  ++depth_;
  Grouping grouping =
      group_by(flow_over(list, "scan a long list"), type->element, "hash distinct", distinct);
  NodePtr element = grouping.key(record);
  Flow firsts = flow_over_groups(std::move(grouping), record);
  firsts.elements = {{.node = std::move(element)}};
  NodePtr grouped = reduce(std::move(firsts), {Keep::kAll, type->element, distinct.place});
  --depth_;
  NodePtr direct =
      call(*distinct.builtin, {{path_node(list), type}}, distinct.type, distinct.place);
  return let_node(list, std::move(argument),
                  cases_node({{is_long_node(path_node(list)), distinct.place, std::move(grouped)}},
                             std::move(direct)));
}

NodePtr Compiler::compile_sort(const Expr& comprehension, const Expr* limit, int loops) {
  const Expr& select = plan::select_of(comprehension);
  const TypeRef type = select.args[0]->type;
  Flow flow = comprehension_flow(comprehension, loops);
  Nodes keys;
  if (plan::is_distinct(comprehension))
    flow = distinct_flow(std::move(flow), comprehension, loops, &keys);
  Ordering ordering{.value_is_fields = std::ranges::all_of(flow.elements, &Element::is_record)};
  std::vector<Measure> measures;
  for (const Expr* key : std::span(select.args).subspan(1)) {
    if (!plan::is_distinct(comprehension)) {
      keys.push_back(compile(*key->args[0], plan::loops_at_select(comprehension, loops)));
    }
    measures.push_back({Keep::kAll, key->args[0]->type});
    ordering.descending.push_back(key->index != 0);
  }
  if (ordering.value_is_fields) {
    for (const Field& field : type->fields) measures.push_back({Keep::kAll, field.type});
  } else {
    measures.push_back({Keep::kAll, type});
  }
  for (size_t i = 0; i < flow.elements.size(); ++i) {
    Branch& branch = flow.pipeline.branches[i];
    branch.outputs = ordering.value_is_fields
                         ? columns_of(branch, flow.elements[i], type, select.place)
                         : Nodes{node_of(flow.elements[i])};
    branch.outputs.insert(branch.outputs.begin(), keys.begin(), keys.end());
  }
  if (limit != nullptr) {
    ordering.limit = compile(*limit, loops);
    ordering.limit_place = limit->place;
    flow.reads_outside = flow.reads_outside || scopes_.anchor(*limit) != nullptr;
  }
  Aggregation aggregation = aggregation_of(std::move(flow), "sort by", select.args[1]->args[0]);
  aggregation.measures = std::move(measures);
  return drain(std::move(aggregation),
               [&](Aggregation a) { return sort_node(std::move(a), ordering); });
}

}  // namespace trawl::exec
