// Turns collections into pipelines, so that their elements can be used without building them.

#include <algorithm>

#include "exec/compiler.h"
#include "exec/control_nodes.h"
#include "exec/field_nodes.h"

#include "exec/reuse_nodes.h"

#include "plan/walk.h"

namespace trawl::exec {
namespace {

using plan::Expr;
using plan::Op;

bool is_sorted_comprehension(const Expr& expr) {
  return expr.is(Op::kComprehension) && plan::is_sorted(expr);
}

}  // namespace

Compiler::Flow Compiler::flow_of(const Expr& collection, int loops) {
  const Expr& expr = without_idle_conversions(collection);
  Flow flow;
  if (expr.is(Op::kComprehension) && !plan::is_sorted(expr)) {
    flow = comprehension_flow(expr, loops);
    if (plan::is_distinct(expr)) flow = distinct_flow(std::move(flow), expr, loops, nullptr);
  } else if (expr.is(Op::kLimit) && !is_sorted_comprehension(*expr.args[0])) {
    flow = unlimited_flow_of(*expr.args[0], loops);
    flow.pipeline.limit = compile(*expr.args[1], loops);
    flow.pipeline.limit_place = expr.args[1]->place;
  } else if (expr.is(Op::kChain)) {
    for (const Expr* operand : expr.args) {
      Flow part = unlimited_flow_of(*operand, loops);
      std::ranges::move(part.pipeline.branches, std::back_inserter(flow.pipeline.branches));
      std::ranges::move(part.elements, std::back_inserter(flow.elements));
    }
  } else {
    flow = loop_over(expr, loops);
  }
  flow.reads_outside = scopes_.anchor(expr) != nullptr;
  return flow;
}

/// A pipeline has room for one limit, at its end. A list with a limit of its own is built first.
Compiler::Flow Compiler::unlimited_flow_of(const Expr& collection, int loops) {
  return without_idle_conversions(collection).is(Op::kLimit) ? loop_over(collection, loops)
                                                             : flow_of(collection, loops);
}

Compiler::Flow Compiler::loop_over(const Expr& collection, int loops) {
  const Variable* variable = new_variable(collection.type->element);
  Flow flow{.pipeline = {.branches = {{}}}, .elements = {{.node = path_node(variable)}}};
  add_loop(flow, collection, variable, collection, loops);
  // What was sorted on threads is read on them too.
  const Expr& list = collection.is(Op::kLimit) ? *collection.args[0] : collection;
  if (is_sorted_comprehension(list) && plan::is_parallel(list)) {
    flow.pipeline.branches[0].stages[0].split = true;
  }
  return flow;
}

/// A loop over a list that the executor binds itself.
Compiler::Flow Compiler::flow_over(const Variable* list, std::string_view action) {
  const Variable* element = new_variable(list->type->element);
  Flow flow{.pipeline = {.branches = {{}}},
            .elements = {{.node = path_node(element)}},
            .reads_outside = true};
  flow.add({.kind = Stage::Kind::kElements,
            .variable = element,
            .value = path_node(list),
            .step = add_step(action, nullptr)});
  return flow;
}

/// All but the `distinct` and the ordering.
Compiler::Flow Compiler::comprehension_flow(const Expr& comprehension, int loops) {
  const bool reads_outside = scopes_.anchor(comprehension) != nullptr;
  Flow flow{.pipeline = {.branches = {{}}}};
  plan::for_each_part(comprehension, loops, [&](const Expr& part, int around) {
    const Expr& operand = *part.args[0];
    flow.reads_outside = reads_outside;
    if (part.is(Op::kForeach)) {
      add_loop(flow, part, part.variable, operand, around);
    } else if (part.is(Op::kWhere)) {
      const StepId step = add_step("filter", &operand);
      flow.add(filter(compile(operand, around), operand, step));
    } else if (part.is(Op::kBind)) {
      const StepId step = add_step("", &part);
      flow.add({Stage::Kind::kBind, part.variable, step_node(compile(operand, around), step)});
    } else if (part.is(Op::kGroup)) {
      flow = group_flow(std::move(flow), part, around);
    } else {
      // `foreach x in a + b select x` keeps the elements of `a` and `b`, which may be records
      // that are then never made.
      const bool keeps_elements = comprehension.args.size() == 2 && !flow.elements.empty() &&
                                  operand.is(Op::kVariable) &&
                                  operand.variable == comprehension.args[0]->variable;
      if (!keeps_elements) flow.elements.assign(flow.pipeline.branches.size(), {&operand, around});
    }
  });
  return flow;
}

void Compiler::add_loop(Flow& flow, const Expr& loop, const Variable* variable, const Expr& source,
                        int loops) {
  const auto has_loop = [](const Branch& b) {
    return std::ranges::any_of(b.stages, &Stage::is_loop);
  };
  if (source.is(Op::kChain) && std::ranges::none_of(flow.pipeline.branches, has_loop)) {
    add_chain(flow, variable, source, loops);
    return;
  }
  if (is_scan(source, loops)) {
    add_scan(flow, loop, variable, source, loops);
    return;
  }
  Stage stage{.kind = Stage::Kind::kElements,
              .variable = variable,
              .place = source.place,
              .split = loop.is(Op::kForeach) && loop.index == plan::kParallel};
  if (plan::is_number_range(source)) {
    stage.kind = Stage::Kind::kNumbers;
    stage.value = compile(*source.args[0], loops);
    stage.last = compile(*source.args[1], loops);
  } else {
    stage.value = compile(source, loops);
    // Each thread opens the first loop, and they must not each build its list.
    if (loops == 0 && !plan::is_path(source) && scopes_.anchor(source) == nullptr) {
      stage.value = once_per_run_node(stage.value);
    }
  }
  const Expr& root = plan::is_path(source) ? plan::path_root(source) : source;
  stage.standalone = root.is(Op::kNetwork) || root.is(Op::kConstant);
  if (loop.is(Op::kForeach) && loop.args.size() > 1) stage.found = compile(*loop.args[1], loops);
  stage.step = add_step(loop.is(Op::kForeach) ? "" : "scan", &loop);
  if (plan::is_path(source)) note_descent(flow, stage, source);
  flow.add(stage);
}

/// Notes how a loop over a path goes on down from the loop before it.
void Compiler::note_descent(Flow& flow, Stage& stage, const Expr& source) {
  if (flow.pipeline.branches.size() != 1) return;
  std::vector<Stage>& stages = flow.pipeline.branches[0].stages;
  const auto above = std::ranges::find_if(stages.rbegin(), stages.rend(), &Stage::is_loop);
  const Expr& root = plan::path_root(source);
  if (above != stages.rend() && above->variable != root.variable) return;
  if (root.is(Op::kNetwork) || walked_.contains(root.variable)) {
    if (&view_ != &no_snapshot()) stage.column = view_.element_column(column_of_path(source));
    walked_[stage.variable] = stage.column;
  }
  // An error names its device from a record, so one has to be left.
  if (above == stages.rend() || above != stages.rbegin() || uses_.count(root.variable) != 1 ||
      !source.type->element->is(TypeKind::kRecord)) {
    return;
  }
  for (const Expr* read = &source; read != &root; read = read->args[0]) {
    above->straight_to.insert(above->straight_to.begin(), read->index);
  }
}

ColumnId Compiler::column_of_path(const Expr& path) const {
  if (path.is(Op::kField)) return view_.field_column(column_of_path(*path.args[0]), path.index);
  return path.is(Op::kNetwork) ? column_of(view_.network()) : *walked_.at(path.variable);
}

Stage Compiler::filter(NodePtr condition, const Expr& source, StepId step) {
  constexpr int kCheap = 16;
  return {.value = std::move(condition),
          .place = source.place,
          .step = step,
          .costly = plan::cost_up_to(source, kCheap) > kCheap};
}

void Compiler::add_chain(Flow& flow, const Variable* variable, const Expr& chain, int loops) {
  const std::vector<Stage> before = flow.pipeline.branches[0].stages;
  Flow parts = flow_of(chain, loops);
  for (size_t i = 0; i < parts.elements.size(); ++i) {
    std::vector<Stage>& stages = parts.pipeline.branches[i].stages;
    stages.insert(stages.begin(), before.begin(), before.end());
    stages.push_back({Stage::Kind::kBind, variable, node_of(parts.elements[i])});
  }
  flow.pipeline.branches = std::move(parts.pipeline.branches);
  flow.elements = std::move(parts.elements);
}

NodePtr Compiler::node_of(Element& element) {
  if (element.node == nullptr) element.node = compile(*element.expr, element.loops);
  return element.node;
}

/// A node for each field of an element. A record written out in the query is never made.
Nodes Compiler::columns_of(Branch& branch, Element& element, TypeRef record, Place place) {
  if (element.is_record()) return compile_all(element.expr->args, element.loops);
  const Variable* row = new_variable(record);
  branch.stages.push_back(
      {Stage::Kind::kBind, row, present_node(node_of(element), "a row is null", place)});
  Nodes columns;
  for (size_t i = 0; i < record->fields.size(); ++i) {
    columns.push_back(path_node(row, {{i, record->fields[i].name, place}}));
  }
  // A row without columns can be null too, so it is still read.
  if (columns.empty()) columns.push_back(path_node(row));
  return columns;
}

}  // namespace trawl::exec
