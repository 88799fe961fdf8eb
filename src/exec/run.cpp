#include "exec/run.h"

#include <fmt/core.h>

#include "exec/compiler.h"
#include "plan/printer.h"

namespace trawl::exec {
namespace {

std::string describe(const plan::Plan& plan, const Step& step) {
  std::string text(step.action);
  if (step.subject != nullptr) {
    if (!text.empty()) text += ' ';
    text += plan::print_briefly(plan, *step.subject);
  }
  return step.parallel && !text.starts_with("parallel_") ? text + " (on threads)" : text;
}

}  // namespace

/// The members are in the order of what draws on what: nodes keep arenas on the context's budget.
class Run::State {
 public:
  State(const plan::Plan& query, const View& view, RowSink& output, const RunOptions& options)
      : plan(query),
        sink(output),
        context(view, options),
        compiler(query, view),
        result(compiler.compile_query()),
        delivery(result, context, output) {}

  const plan::Plan& plan;
  RowSink& sink;
  RunContext context;
  Compiler compiler;
  Result result;
  Delivery delivery;
  bool begun = false;
  bool finished = false;
};

Run::Run(const plan::Plan& plan, const View& view, RowSink& sink, const RunOptions& options)
    : state_(std::make_unique<State>(plan, view, sink, options)) {}

Run::~Run() = default;

bool Run::advance() {
  if (state_->finished) return false;
  if (!std::exchange(state_->begun, true)) state_->sink.begin(state_->result.row_type);
  // A run that throws is over too.
  state_->finished = true;
  state_->finished = !state_->delivery.advance();
  if (state_->finished) state_->sink.finish();
  return !state_->finished;
}

double Run::progress() const { return state_->context.progress.load(std::memory_order_relaxed); }

std::vector<StepProfile> Run::profile() const {
  std::vector<StepProfile> profile;
  if (!state_->context.options.profile) return profile;
  for (const Step& step : state_->compiler.steps()) {
    profile.push_back({describe(state_->plan, step), step.depth});
  }
  for (const Worker& worker : state_->context.workers()) {
    for (size_t i = 0; i < worker.steps().size(); ++i) {
      profile[i].rows_in += worker.steps()[i].rows_in;
      profile[i].rows_out += worker.steps()[i].rows_out;
      profile[i].time += worker.steps()[i].time;
    }
  }
  return profile;
}

std::string describe_operators(const plan::Plan& plan) {
  Compiler compiler(plan, no_snapshot());
  compiler.compile_query();
  std::string text;
  for (const Step& step : compiler.steps()) {
    text += fmt::format("{:{}}{}\n", "", 2 * step.depth, describe(plan, step));
  }
  return text;
}

}  // namespace trawl::exec
