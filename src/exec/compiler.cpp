#include "exec/compiler.h"

#include <algorithm>

#include "plan/walk.h"

namespace trawl::exec {

Compiler::Compiler(const plan::Plan& plan, const View& view)
    : plan_(plan),
      view_(view),
      scopes_(plan),
      uses_(plan),
      declarations_(plan.declarations.size()) {}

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

/// The loop that the plan marks, or one within it over a far larger table. Each thread then goes
/// through the small ones itself, and a device with a million routes is shared like any others.
Stage& Compiler::choose_split(std::vector<Stage>& stages) const {
  constexpr uint64_t kFarLarger = 128;
  auto marked = std::ranges::find_if(stages, &Stage::split);
  if (marked == stages.end()) marked = std::ranges::find_if(stages, &Stage::is_loop);
  uint64_t rows_above = 0;
  for (auto stage = marked; stage != stages.end() && !stage->costly; ++stage) {
    if (!stage->is_loop()) continue;
    if (!stage->column) break;
    const uint64_t rows = view_.info(*stage->column).rows;
    if (stage != marked && rows > kFarLarger * rows_above) return *stage;
    rows_above = std::max(rows_above, rows);
  }
  return *marked;
}

/// Leaves each branch with one split loop if the pipeline can run on threads, and otherwise none.
Pipeline Compiler::seal(Flow flow) {
  Pipeline& pipeline = flow.pipeline;
  const auto has_split = [](const Branch& b) {
    return std::ranges::any_of(b.stages, &Stage::split);
  };
  pipeline.parallel = !flow.reads_outside && pipeline.limit == nullptr &&
                      std::ranges::any_of(pipeline.branches, has_split);
  const auto standalone = [](Branch& b) {
    return std::ranges::find_if(b.stages, &Stage::standalone);
  };
  pipeline.parallel_for_one_row = flow.reads_outside && pipeline.limit == nullptr &&
                                  std::ranges::all_of(pipeline.branches, [&](Branch& b) {
                                    return standalone(b) != b.stages.end();
                                  });
  for (Branch& branch : pipeline.branches) {
    const Stage* split = pipeline.parallel               ? &choose_split(branch.stages)
                         : pipeline.parallel_for_one_row ? &*standalone(branch)
                                                         : nullptr;
    for (Stage& stage : branch.stages) stage.split = &stage == split;
    if (pipeline.parallel) steps_[split->step].parallel = true;
  }
  return std::move(pipeline);
}

void Compiler::Flow::add(const Stage& stage) {
  for (Branch& branch : pipeline.branches) branch.stages.push_back(stage);
}

}  // namespace trawl::exec
