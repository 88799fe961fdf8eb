#include "exec/compiler.h"

#include <algorithm>

#include "plan/walk.h"

namespace trawl::exec {

Compiler::Compiler(const plan::Plan& plan, const View& view)
    : plan_(plan), view_(view), scopes_(plan), declarations_(plan.declarations.size()) {}

Result Compiler::compile_query() {
  const Expr& query = *plan_.main;
  const Expr& select = query.is(plan::Op::kComprehension) ? plan::select_of(query) : query;
  static const Type kNoColumns{.kind = TypeKind::kRecord};
  const TypeRef element = query.type->element;
  Result result{.row_type = element->is(TypeKind::kRecord) ? element : &kNoColumns,
                .primary_key = plan_.primary_key,
                .place = select.place};
  Flow flow = flow_of(query, 0);
  result.select_step = add_step("select", nullptr);
  for (size_t i = 0; i < flow.elements.size(); ++i) {
    Branch& branch = flow.pipeline.branches[i];
    branch.outputs = columns_of(branch, flow.elements[i], result.row_type, select.place);
  }
  result.output_step = add_step("write rows", nullptr);
  result.pipeline = seal(std::move(flow));
  return result;
}

StepId Compiler::add_step(std::string_view action, const Expr* subject) {
  steps_.push_back({action, subject, depth_});
  return static_cast<StepId>(steps_.size() - 1);
}

const plan::Variable* Compiler::new_variable(TypeRef type) {
  return &variables_.emplace_back(Variable{.type = type});
}

const plan::Variable* Compiler::resolve(const Variable* variable) const {
  const auto alias = aliases_.find(variable);
  return alias == aliases_.end() ? variable : alias->second;
}

/// Leaves each branch with one split loop if the pipeline can run on threads, and otherwise none.
Pipeline Compiler::seal(Flow flow) {
  Pipeline& pipeline = flow.pipeline;
  const auto has_split = [](const Branch& b) {
    return std::ranges::any_of(b.stages, &Stage::split);
  };
  pipeline.parallel = !flow.reads_outside && pipeline.limit == nullptr &&
                      std::ranges::any_of(pipeline.branches, has_split);
  for (Branch& branch : pipeline.branches) {
    auto split = std::ranges::find_if(branch.stages, &Stage::split);
    if (split == branch.stages.end()) split = std::ranges::find_if(branch.stages, &Stage::is_loop);
    for (Stage& stage : branch.stages) stage.split = pipeline.parallel && &stage == &*split;
    if (pipeline.parallel) steps_[split->step].parallel = true;
  }
  return std::move(pipeline);
}

void Compiler::Flow::add(const Stage& stage) {
  for (Branch& branch : pipeline.branches) branch.stages.push_back(stage);
}

}  // namespace trawl::exec
