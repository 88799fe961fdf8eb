#include "exec/stream.h"

#include <algorithm>

namespace trawl::exec {
namespace {

/// More parts balance the threads better, and make smaller batches.
constexpr Word kPartsPerThread = 16;

constexpr size_t kBatchesBetweenReports = 8;

}  // namespace

std::span<Word> evaluate_limit(const Node& limit, Place place, Frame& frame) {
  const Column values = limit.evaluate(frame);
  const std::span<Word> counts = frame.new_words();
  for (size_t row = 0; row < counts.size(); ++row) {
    if (values[row] == kNull) frame.raise(row, place, "the limit is null");
    if (values[row] < 0) frame.raise(row, place, "the limit is negative");
    counts[row] = values[row];
  }
  return counts;
}

Selection rows_where(const Node& condition, bool wanted, Place place, Frame& frame) {
  const Column column = condition.evaluate(frame);
  const RunContext& run = frame.worker().run();
  const std::span<const Word> truths =
      column.words(column.is_constant() ? 1 : frame.rows(), frame.arena());
  const std::optional<size_t> count = count_true(truths);
  if (!count) frame.require_present(column, kNullCondition, place);
  if (count == 0 || count == truths.size())
    return run.every_row((count != 0) == wanted ? frame.rows() : 0);
  return rows_with_truth(truths, wanted, wanted ? *count : truths.size() - *count, frame.arena());
}

Stream::Stream(const Pipeline& pipeline, Frame& base, TicketCounter* tickets, bool leads)
    : pipeline_(pipeline), base_(base), tickets_(tickets), leads_(leads) {
  if (pipeline.limit == nullptr) return;
  wanted_ = evaluate_limit(*pipeline.limit, pipeline.limit_place, base);
  demand_ = {&base, wanted_.data(), pipeline.any_order};
}

Frame* Stream::step() {
  base_.worker().poll();
  while (!levels_.empty() && !levels_.back().loop.more()) close_loop();
  if (!levels_.empty()) {
    Level& level = levels_.back();
    Frame* batch = next_batch(level);
    return batch == nullptr ? nullptr : run_stages(*batch, level.stage + 1);
  }
  done_ = next_branch_ == pipeline_.branches.size();
  if (done_) return nullptr;
  ++next_branch_;
  const std::vector<Stage>& stages = branch().stages;
  if (!leads_) first_counted_ = std::ranges::find_if(stages, &Stage::split) - stages.begin();
  return run_stages(base_, 0);
}

/// Goes on to the end of the branch, or to the next loop, which it opens.
Frame* Stream::run_stages(Frame& input, size_t first) {
  Frame* frame = &input;
  const std::vector<Stage>& stages = branch().stages;
  for (size_t position = first; position < stages.size(); ++position) {
    const Stage& stage = stages[position];
    if (stage.is_loop()) {
      open_loop(*frame, position);
      return nullptr;
    }
    if (stage.kind == Stage::Kind::kBind) {
      frame->bind_lazily(stage.variable, *stage.value);
      continue;
    }
    StepScope scope(frame->worker(), stage.step);
    const Selection kept = rows_where(*stage.value, true, stage.place, *frame);
    count(scope, position, frame->rows(), kept.size());
    if (kept.empty()) return nullptr;
    frame = &frame->select(kept);
  }
  return pipeline_.limit == nullptr ? frame : apply_limit(*frame);
}

void Stream::count(StepScope& scope, size_t position, size_t rows_in, size_t rows_out) const {
  scope.count(leads_ || position > first_counted_ ? rows_in : 0,
              position >= first_counted_ ? rows_out : 0);
}

void Stream::open_loop(Frame& input, size_t position) {
  const Stage& stage = branch().stages[position];
  StepScope scope(input.worker(), stage.step);
  const Column value = stage.value->evaluate(input);
  Stretches stretches =
      stage.kind == Stage::Kind::kElements
          ? list_stretches(input, value, stage.place)
          : number_stretches(input, value, stage.last->evaluate(input), stage.place);
  if (stage.found != nullptr && stretches.kind == Stretches::Kind::kStored) {
    const Word found = stage.found->evaluate(input)[0];
    if (found != kNull) stretches = among(input, stretches, boxed_items(found));
  }
  count(scope, position, input.rows(), 0);
  pace_outer_loop(input, stretches);
  for (; !branch().stages[position].straight_to.empty(); ++position) {
    const Stage& passed = branch().stages[position];
    const Word elements = stretches.bounds[input.rows()] - stretches.bounds[0];
    if ((passed.split && tickets_ != nullptr) || !descend(input, passed.straight_to, stretches))
      break;
    StepScope outer(input.worker(), passed.step);
    count(outer, position, 0, elements);
    StepScope inner(input.worker(), branch().stages[position + 1].step);
    count(inner, position + 1, elements, 0);
  }
  std::unique_ptr<Arena> arena = input.worker().borrow_arena(input.arena().depth() + 1);
  const Loop loop(input, stretches, branch().stages[position].variable,
                  pipeline_.limit != nullptr ? &demand_ : nullptr, *arena);
  levels_.push_back({std::move(arena), position, loop, input.worker().run().options.batch_rows});
}

/// Lists that a batch computes should still be in the cache when they are read. So where they come
/// out long, the loop that made the batch makes smaller ones from then on.
void Stream::pace_outer_loop(const Frame& input, const Stretches& stretches) {
  constexpr size_t kFewestRows = 32;
  if (levels_.empty() || stretches.kind != Stretches::Kind::kWords) return;
  const size_t full = input.worker().run().options.batch_rows;
  const auto elements = static_cast<size_t>(stretches.bounds[input.rows()] - stretches.bounds[0]);
  size_t& rows = levels_.back().batch_rows;
  if (elements > full)
    rows = std::max(std::min(rows, input.rows() * full / elements), std::min(kFewestRows, full));
  if (elements < full / 4) rows = std::min(rows * 2, full);
}

void Stream::close_loop() {
  if (branch().stages[levels_.back().stage].split) part_left_ = 0;
  base_.worker().return_arena(std::move(levels_.back().arena));
  levels_.pop_back();
}

Frame* Stream::next_batch(Level& level) {
  const Stage& stage = branch().stages[level.stage];
  Loop& loop = level.loop;
  RunContext& run = base_.worker().run();
  StepScope scope(base_.worker(), stage.step);
  size_t most = level.batch_rows;
  const bool shared = stage.split && tickets_ != nullptr;
  if (shared) {
    if (part_left_ == 0) part_left_ = draw_part(loop);
    if (part_left_ == 0 || !loop.more()) return nullptr;
    most = std::min(most, part_left_);
  }
  if (base_.arena().depth() == 0 && ++batches_ % kBatchesBetweenReports == 0)
    run.progress.store(progress(), std::memory_order_relaxed);
  Frame& batch = loop.next(most);
  if (shared) part_left_ -= batch.rows();
  count(scope, level.stage, 0, batch.rows());
  return &batch;
}

/// Each loop is somewhere within the last batch of the one around it.
double Stream::progress() const {
  double done = 1;
  for (size_t i = levels_.size(); i-- > 0;) done = levels_[i].loop.progress(done);
  return done;
}

/// Skips to the next part that is this stream's and returns its size, or 0 if the loop ends first.
size_t Stream::draw_part(Loop& loop) {
  if (!std::exchange(drawn_, true)) ticket_ = tickets_->fetch_add(1);
  const RunContext& run = base_.worker().run();
  const Word size = std::clamp<Word>(loop.size() / (kPartsPerThread * run.threads), 1,
                                     static_cast<Word>(run.options.batch_rows) * 16);
  const Word skipped = loop.skip(static_cast<Word>(ticket_ - passed_) * size);
  passed_ += (skipped + size - 1) / size;
  if (!loop.more()) return 0;
  drawn_ = false;
  ++passed_;
  return size;
}

Frame* Stream::apply_limit(Frame& frame) {
  const Runs& runs = frame.runs_from(base_);
  auto* kept = frame.arena().allocate<uint32_t>(frame.rows());
  size_t count = 0;
  for (size_t run = 0; run < runs.size(); ++run) {
    Word& wanted = wanted_[runs.sources[run]];
    const uint32_t begin = runs.begin(run);
    const auto taken = static_cast<uint32_t>(std::min<Word>(wanted, runs.end(run) - begin));
    for (uint32_t i = 0; i < taken; ++i) kept[count++] = begin + i;
    wanted -= taken;
  }
  return count == 0 ? nullptr : &frame.select({kept, count});
}

std::span<const Vector> Stream::outputs(Frame& frame) const {
  const Nodes& nodes = branch().outputs;
  auto* vectors = frame.arena().allocate<Vector>(nodes.size());
  for (size_t i = 0; i < nodes.size(); ++i) vectors[i] = frame.vector(*nodes[i]);
  return {vectors, nodes.size()};
}

}  // namespace trawl::exec
