#include "exec/delivery.h"

#include <algorithm>

#include "exec/crew.h"

namespace trawl::exec {
namespace {

/// A wave ends once it has made so much, which still fits the cache, or has taken so long.
constexpr size_t kWaveBytes = size_t{1} << 20;
constexpr size_t kCountedBytes = size_t{64} << 10;
constexpr auto kWaveTime = std::chrono::milliseconds(50);

/// A lane that is this far ahead of the rows being written sits out. A small budget lowers both.
constexpr size_t kMostHeldBytes = size_t{16} << 20;

}  // namespace

Delivery::Delivery(const Result& result, RunContext& run, RowSink& sink)
    : result_(result),
      run_(run),
      sink_(sink),
      full_wave_(std::clamp(run.options.memory / 64, kCountedBytes, kWaveBytes)),
      most_held_(std::clamp(run.options.memory / 32 / run.threads, full_wave_, kMostHeldBytes)) {
  const size_t lanes = result.pipeline.parallel ? run.threads : 1;
  for (size_t i = 0; i < lanes; ++i) lanes_.emplace_back(run, i);
  if (!result.primary_key.columns.empty()) key_watch_.emplace(result, run, lanes);
}

bool Delivery::advance() {
  // Helpers may not turn up, so the caller takes the lane that the output is waiting for.
  std::vector<Lane*> ready;
  for (Lane& lane : lanes_) {
    if (!lane.done() && lane.held_bytes < most_held_) ready.push_back(&lane);
  }
  std::ranges::stable_sort(ready, {}, &Lane::next_ticket);
  wave_bytes_ = 0;
  const Clock::time_point until = Clock::now() + kWaveTime;
  Crew::run(ready[0]->worker, ready.size(), run_.start + run_.options.solo_time,
            [&](Crew& crew, size_t member) {
              const Membership membership(ready[member]->worker, &crew);
              work(*ready[member], until);
            });
  // Once one stream has ended, every ticket has been drawn.
  const auto under_way = [](const Lane& lane) { return lane.stream && !lane.done(); };
  const bool more = std::ranges::any_of(lanes_, under_way);
  if (!more && key_watch_) key_watch_->finish(lanes_[0].worker);
  write_ready_chunks();
  return more;
}

void Delivery::work(Lane& lane, Clock::time_point until) {
  if (!lane.stream) {
    lane.stream.emplace(result_.pipeline, Frame::root(lane.worker, lane.arena),
                        lanes_.size() > 1 ? &tickets_ : nullptr, &lane == &lanes_[0]);
  }
  constexpr size_t kStepsBetweenLooksAtTheClock = 16;
  for (size_t step = 1; !lane.done(); ++step) {
    if (Frame* frame = lane.stream->step()) encode(lane, *frame);
    if (wave_bytes_.load(std::memory_order_relaxed) >= full_wave_) return;
    if (step % kStepsBetweenLooksAtTheClock == 0 && Clock::now() >= until) {
      wave_bytes_ = full_wave_;
    }
  }
}

void Delivery::encode(Lane& lane, Frame& frame) {
  StepScope selecting(lane.worker, result_.select_step);
  selecting.count(frame.rows(), frame.rows());
  const std::span<const Vector> columns = lane.stream->outputs(frame);
  if (key_watch_) key_watch_->add(lane.number, columns, frame);

  StepScope encoding(lane.worker, result_.output_step);
  encoding.count(frame.rows(), frame.rows());
  if (lane.chunks.empty() || lane.chunks.back().ticket != lane.stream->ticket()) {
    if (lane.spare.empty()) lane.spare.emplace_back();
    lane.chunks.push_back({lane.stream->ticket(), 0, std::move(lane.spare.back())});
    lane.spare.pop_back();
  }
  Chunk& chunk = lane.chunks.back();
  const size_t before = chunk.bytes.size();
  try {
    sink_.encode({run_.view, columns.first(result_.row_type->fields.size()), frame.rows()},
                 chunk.bytes);
  } catch (const Fault& fault) {
    frame.raise(fault.row, result_.place, fault.message);
  }
  chunk.rows += frame.rows();
  const size_t held_before =
      std::exchange(lane.held_bytes, lane.held_bytes + chunk.bytes.size() - before);
  // Counted in steps, since every thread reads this at every batch.
  if (const size_t steps = lane.held_bytes / kCountedBytes - held_before / kCountedBytes;
      steps > 0) {
    wave_bytes_.fetch_add(steps * kCountedBytes, std::memory_order_relaxed);
  }
}

void Delivery::write_ready_chunks() {
  const StepScope writing(lanes_[0].worker, result_.output_step);
  const Ticket last = std::ranges::min_element(lanes_, {}, &Lane::next_ticket)->next_ticket();
  const auto first_ticket = [](const Lane& lane) {
    return lane.chunks.empty() ? UINT64_MAX : lane.chunks.front().ticket;
  };
  while (true) {
    Lane& lane = *std::ranges::min_element(lanes_, {}, first_ticket);
    if (lane.chunks.empty() || first_ticket(lane) > last) return;
    Chunk& chunk = lane.chunks.front();
    sink_.write(chunk.bytes.view(), chunk.rows);
    lane.held_bytes -= chunk.bytes.size();
    chunk.bytes.clear();
    lane.spare.push_back(std::move(chunk.bytes));
    lane.chunks.pop_front();
  }
}

}  // namespace trawl::exec
