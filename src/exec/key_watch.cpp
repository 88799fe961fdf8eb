#include "exec/key_watch.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>

#include "exec/teamwork.h"
#include "value/text_form.h"
#include "vector/key_table.h"
#include "vector/row_hash.h"

namespace trawl::exec {
namespace {

constexpr size_t kBlockHashes = size_t{1} << 15;

}  // namespace

KeyWatch::KeyWatch(const Result& result, RunContext& run, size_t lanes)
    : result_(result), run_(run) {
  for (const uint32_t column : result.primary_key.columns) {
    types_.push_back(result.row_type->fields[column].type);
  }
  for (size_t i = 0; i < lanes; ++i) lanes_.emplace_back(run);
}

std::span<const Vector> KeyWatch::keys_of(std::span<const Vector> columns, Arena& arena) const {
  auto* keys = arena.allocate<Vector>(types_.size());
  std::ranges::transform(result_.primary_key.columns, keys, [&](uint32_t i) { return columns[i]; });
  return {keys, types_.size()};
}

void KeyWatch::add(size_t lane, std::span<const Vector> columns, Frame& frame) {
  const std::span<const uint64_t> hashes =
      hash_rows(run_.view, types_, keys_of(columns, frame.arena()), frame.rows(), frame.arena());
  Lane& own = lanes_[lane];
  own.loose.insert(own.loose.end(), hashes.begin(), hashes.end());
  if (own.loose.size() >= kBlockHashes) own.seal_block();
}

void KeyWatch::Lane::seal_block() {
  auto* sorted = arena.allocate<uint64_t>(loose.size());
  auto& bounds = blocks.emplace_back(Block{sorted}).bounds;
  for (const uint64_t hash : loose) ++bounds[hash % kPartitions];
  std::partial_sum(bounds.begin(), bounds.end(), bounds.begin());
  for (const uint64_t hash : loose) sorted[--bounds[hash % kPartitions]] = hash;
  loose.clear();
}

void KeyWatch::finish(Worker& worker) {
  const bool many = std::ranges::any_of(lanes_, [](const Lane& l) { return !l.blocks.empty(); });
  for (Lane& lane : lanes_) lane.seal_block();
  std::atomic<bool> repeats = false;
  MemberArenas scratch(lanes_.size());
  share_out(worker, many ? lanes_.size() : 1, kPartitions,
            [&](size_t i, size_t member, Worker& own) {
              if (!scratch[member]) scratch[member].emplace(run_.memory.passing());
              if (!repeats && has_repeat(i, own, *scratch[member])) repeats = true;
            });
  if (repeats) compare_keys(worker);
}

bool KeyWatch::has_repeat(size_t partition, Worker& worker, Arena& scratch) const {
  std::vector<std::span<const uint64_t>> pieces;
  size_t count = 0;
  for (const Lane& lane : lanes_) {
    for (const auto& [hashes, bounds] : lane.blocks) {
      count +=
          pieces.emplace_back(hashes + bounds[partition], hashes + bounds[partition + 1]).size();
    }
  }
  scratch.reset();
  const size_t mask = std::bit_ceil(2 * count + 1) - 1;
  auto* slots = scratch.allocate<uint64_t>(mask + 1);
  std::fill_n(slots, mask + 1, 0);
  for (const std::span<const uint64_t> hashes : pieces) {
    worker.poll();
    for (const uint64_t hash : hashes) {
      // The lowest bit is the same throughout a partition, so it is free to mark a slot as taken.
      size_t at = hash / kPartitions & mask;
      while (slots[at] != 0 && slots[at] != (hash | 1)) at = (at + 1) & mask;
      if (std::exchange(slots[at], hash | 1) != 0) return true;
    }
  }
  return false;
}

void KeyWatch::compare_keys(Worker& worker) const {
  Arena arena(run_.memory.passing());
  KeyTable seen(types_, run_.view, arena);
  Stream stream(result_.pipeline, Frame::root(worker, arena), nullptr, true);
  while (!stream.done()) {
    Frame* frame = stream.step();
    if (frame == nullptr) continue;
    const std::span<const Vector> columns = stream.outputs(*frame);
    const size_t known = seen.size();
    auto* ids = frame->arena().allocate<uint32_t>(frame->rows());
    seen.insert(keys_of(columns, frame->arena()), frame->rows(), ids, frame->arena());
    for (size_t row = 0; row < frame->rows(); ++row) {
      if (ids[row] != known + row) raise(columns, row, *frame);
    }
  }
}

void KeyWatch::raise(std::span<const Vector> columns, size_t row, Frame& frame) const {
  std::string key;
  for (const uint32_t column : result_.primary_key.columns) {
    const Field& field = result_.row_type->fields[column];
    key += fmt::format("{}{}: {}", key.empty() ? "" : ", ", field.name,
                       to_text(run_.view, field.type, columns[column][row]));
  }
  frame.raise(row, result_.primary_key.place,
              fmt::format("two rows have the primary key {{{}}}", key));
}

}  // namespace trawl::exec
