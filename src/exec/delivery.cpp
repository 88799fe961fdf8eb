#include "exec/delivery.h"

#include <fmt/core.h>

#include <algorithm>

#include "exec/crew.h"
#include "value/text_form.h"

namespace trawl::exec {
namespace {

/// A wave ends once it has made so much, which still fits the cache, or has taken so long.
constexpr size_t kWaveBytes = size_t{1} << 20;
constexpr size_t kCountedBytes = size_t{64} << 10;
constexpr auto kWaveTime = std::chrono::milliseconds(50);

/// A lane that is this far ahead of the rows being written sits out.
constexpr size_t kMostHeldBytes = size_t{16} << 20;

}  // namespace

Delivery::Delivery(const Result& result, RunContext& run, RowSink& sink)
    : result_(result), run_(run), sink_(sink), key_arena_(run.memory.lasting()) {
  std::vector<TypeRef> key_types;
  key_types.reserve(result.primary_key.columns.size());
  for (const uint32_t column : result.primary_key.columns) {
    key_types.push_back(result.row_type->fields[column].type);
  }
  if (!key_types.empty()) keys_seen_.emplace(key_types, run.view, key_arena_);
  const size_t lanes = result.pipeline.parallel && !keys_seen_ ? run.threads : 1;
  for (size_t i = 0; i < lanes; ++i) lanes_.emplace_back(run);
}

bool Delivery::advance() {
  // Helpers may not turn up, so the caller takes the lane that the output is waiting for.
  std::vector<Lane*> ready;
  for (Lane& lane : lanes_) {
    if (!lane.done() && lane.held_bytes < kMostHeldBytes) ready.push_back(&lane);
  }
  std::ranges::stable_sort(ready, {}, &Lane::next_ticket);
  wave_bytes_ = 0;
  const Clock::time_point until = Clock::now() + kWaveTime;
  Crew::run(ready[0]->worker, ready.size(), run_.start + run_.options.solo_time,
            [&](Crew& crew, size_t member) {
              const Membership membership(ready[member]->worker, &crew);
              work(*ready[member], until);
            });
  write_ready_chunks();
  // Once one stream has ended, every ticket has been drawn.
  const auto under_way = [](const Lane& lane) { return lane.stream && !lane.done(); };
  return std::ranges::any_of(lanes_, under_way);
}

void Delivery::work(Lane& lane, Clock::time_point until) {
  if (!lane.stream) {
    lane.stream.emplace(result_.pipeline, Frame::root(lane.worker, lane.arena),
                        lanes_.size() > 1 ? &tickets_ : nullptr, &lane == &lanes_[0]);
  }
  constexpr size_t kStepsBetweenLooksAtTheClock = 16;
  for (size_t step = 1; !lane.done(); ++step) {
    if (Frame* frame = lane.stream->step()) encode(lane, *frame);
    if (wave_bytes_.load(std::memory_order_relaxed) >= kWaveBytes) return;
    if (step % kStepsBetweenLooksAtTheClock == 0 && Clock::now() >= until) {
      wave_bytes_ = kWaveBytes;
    }
  }
}

void Delivery::encode(Lane& lane, Frame& frame) {
  StepScope selecting(lane.worker, result_.select_step);
  selecting.count(frame.rows(), frame.rows());
  const std::span<const Vector> columns = lane.stream->outputs(frame);
  if (keys_seen_) check_primary_key(columns, frame);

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

void Delivery::check_primary_key(std::span<const Vector> columns, Frame& frame) {
  const plan::PrimaryKey& primary_key = result_.primary_key;
  std::vector<Vector> keys;
  keys.reserve(primary_key.columns.size());
  for (const uint32_t column : primary_key.columns) keys.push_back(columns[column]);
  const size_t known = keys_seen_->size();
  auto* ids = frame.arena().allocate<uint32_t>(frame.rows());
  keys_seen_->insert(keys, frame.rows(), ids, frame.arena());
  for (size_t row = 0; row < frame.rows(); ++row) {
    if (ids[row] == known + row) continue;
    std::string key;
    for (const uint32_t column : primary_key.columns) {
      const Field& field = result_.row_type->fields[column];
      key += fmt::format("{}{}: {}", key.empty() ? "" : ", ", field.name,
                         to_text(run_.view, field.type, columns[column][row]));
    }
    frame.raise(row, primary_key.place, fmt::format("two rows have the primary key {{{}}}", key));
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
