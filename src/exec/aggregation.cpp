#include "exec/aggregation.h"

#include <algorithm>
#include <numeric>

#include "exec/contenders.h"
#include "exec/crew.h"
#include "exec/teamwork.h"
#include "exec/workspace.h"
#include "vector/row_hash.h"

namespace trawl::exec {
namespace {

/// What one stream has aggregated, or what several have once they are merged.
class Partial {
 public:
  Partial(const Aggregation& aggregation, Frame& base, Arena& arena)
      : aggregation_(aggregation), base_(base), arena_(arena) {
    if (!aggregation.keys.empty()) {
      std::vector<TypeRef> types = aggregation.keys;
      if (base.rows() > 1) types.push_back(scalar_type(TypeKind::kInteger));
      table_ = std::make_shared<KeyTable>(types, base.view(), arena);
    }
    for (const Measure& measure : aggregation.measures) {
      accumulators_.push_back(make_accumulator(measure.keep, measure.type, base.view(), arena));
    }
  }

  const std::vector<Part>& parts() const { return parts_; }

  size_t slot_count() const {
    if (table_ == nullptr) return base_.rows();
    return merging_ ? key_ids_.size() : table_->size();
  }

  /// Prepares to absorb parts. The largest table serves for all, so its keys are not hashed again.
  void start_merge(const Partial& largest) {
    merging_ = true;
    table_ = largest.table_;
  }

  void drain(TicketCounter* tickets, bool leads, const std::optional<Top>& top) {
    std::optional<Contenders> contenders;
    if (top)
      contenders.emplace(aggregation_.measures[0].type, top->descending, top->rows, base_.view(),
                         arena_);
    Stream stream(aggregation_.pipeline, base_, tickets, leads);
    size_t rows_seen = 0;
    while (!stream.done()) {
      Frame* frame = stream.step();
      if (frame == nullptr) continue;
      StepScope scope(frame->worker(), aggregation_.step);
      scope.count(frame->rows(), 0);
      if (contenders) {
        const Selection rows = contenders->admit(*frame, frame->words(stream.first_output()));
        if (rows.empty()) continue;
        frame = &frame->select(rows);
      }
      add(*frame, stream.outputs(*frame), stream.ticket());
      rows_seen += frame->rows();
      const bool mostly_new = table_ != nullptr && table_->size() * 2 > rows_seen;
      if (mostly_new) reserve_keys(stream.progress());
      if (tickets == nullptr) continue;
      note_batch(stream.ticket());
      // While most keys are new, merging would cost as much as a helper saves.
      if (leads && table_ != nullptr) base_.worker().crew->set_reluctant(mostly_new);
    }
  }

  /// `slots` maps the other's slots to these. It gains those that are new in the part.
  void absorb(Partial& other, const Part& part, uint32_t* slots) {
    if (table_ != nullptr) {
      const std::span<uint32_t> added(slots + part.first_slot, slots + part.last_slot);
      if (other.table_ == table_) {
        std::iota(added.begin(), added.end(), part.first_slot);
      } else {
        copy_keys(other, part, slots);
      }
      assign_slots(added);
    } else {
      slots[0] = 0;
    }
    for (size_t i = 0; i < accumulators_.size(); ++i) {
      accumulators_[i]->grow(slot_count());
      accumulators_[i]->absorb(*other.accumulators_[i], part, slots);
    }
  }

  Aggregates finish(Worker& worker) {
    auto* key_ids = arena_.allocate<uint32_t>(key_ids_.size());
    std::ranges::copy(key_ids_, key_ids);
    Aggregates result{
        .slots = slot_count(), .table = table_, .key_ids = {key_ids, key_ids_.size()}};
    for (size_t i = 0; i < accumulators_.size(); ++i) {
      const std::span<Word> out(arena_.allocate<Word>(result.slots), result.slots);
      try {
        accumulators_[i]->grow(result.slots);
        accumulators_[i]->finish(out, worker);
      } catch (const Fault& fault) {
        base_.raise(base_row(fault.row), aggregation_.measures[i].place, fault.message);
      }
      result.measures.emplace_back(out);
    }
    return result;
  }

 private:
  /// Spares a table its first few doublings. Further on, the guess would be too often wrong.
  void reserve_keys(double progress) {
    constexpr double kBytesPerKey = 256;
    const double most = std::min(
        60'000.0, static_cast<double>(room_for_table(base_.worker().run())) / kBytesPerKey);
    const auto size = static_cast<double>(table_->size());
    if (progress > 0)
      table_->reserve(static_cast<size_t>(std::min({size / progress, 16 * size, most})));
  }

  size_t base_row(size_t slot) const {
    if (table_ == nullptr) return slot;
    return base_.rows() == 1 ? 0 : table_->key(slot)[aggregation_.keys.size()];
  }

  void add(Frame& frame, std::span<const Vector> outputs, Ticket ticket) {
    const size_t key_count = aggregation_.keys.size();
    const Slots slots = key_count == 0 ? Slots{frame.rows(), nullptr, &frame.runs_from(base_)}
                                       : group(frame, outputs.first(key_count));
    for (size_t i = 0; i < accumulators_.size(); ++i) {
      try {
        accumulators_[i]->grow(slot_count());
        accumulators_[i]->add(slots, outputs[key_count + i], ticket);
      } catch (const Fault& fault) {
        frame.raise(fault.row, aggregation_.measures[i].place, fault.message);
      }
    }
  }

  Slots group(Frame& frame, std::span<const Vector> keys) {
    Arena& arena = frame.arena();
    if (base_.rows() > 1) {
      const Runs& runs = frame.runs_from(base_);
      const Column base_rows = Column::consecutive(0).take(runs.sources, arena).spread(runs, arena);
      const std::span<Vector> extended(arena.allocate<Vector>(keys.size() + 1), keys.size() + 1);
      std::ranges::copy(keys, extended.begin());
      extended.back() = base_rows.vector(frame.rows(), arena);
      keys = extended;
    }
    auto* ids = arena.allocate<uint32_t>(frame.rows());
    table_->insert(keys, frame.rows(), ids, arena);
    return {frame.rows(), ids};
  }

  void note_batch(Ticket ticket) {
    if (parts_.empty() || parts_.back().ticket != ticket) {
      const Part last = parts_.empty() ? Part() : parts_.back();
      parts_.push_back({ticket, last.last_slot, last.last_slot, last.last_batch, last.last_batch});
    }
    parts_.back().last_slot = slot_count();
    ++parts_.back().last_batch;
  }

  /// Turns numbers in the table into slots, which are in order of first appearance.
  void assign_slots(std::span<uint32_t> ids) {
    slots_of_keys_.resize(table_->size(), KeyTable::kMissing);
    for (uint32_t& id : ids) {
      uint32_t& slot = slots_of_keys_[id];
      if (slot == KeyTable::kMissing) {
        slot = static_cast<uint32_t>(key_ids_.size());
        key_ids_.push_back(id);
      }
      id = slot;
    }
  }

  void copy_keys(const Partial& other, const Part& part, uint32_t* slots) {
    constexpr size_t kBatch = 1024;
    Arena scratch(arena_.memory(), arena_.depth() + 1);
    const Aggregates theirs{.table = other.table_};
    for (size_t first = part.first_slot; first < part.last_slot; first += kBatch) {
      const size_t rows = std::min(kBatch, part.last_slot - first);
      scratch.reset();
      table_->insert(theirs.key_columns(first, rows, scratch), rows, slots + first, scratch);
    }
  }

  const Aggregation& aggregation_;
  Frame& base_;
  Arena& arena_;
  std::shared_ptr<KeyTable> table_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
  std::vector<Part> parts_;
  bool merging_ = false;
  std::pmr::vector<uint32_t> key_ids_{arena_.memory()};
  std::pmr::vector<uint32_t> slots_of_keys_{arena_.memory()};
};

using Partials = std::vector<std::unique_ptr<Partial>>;

Partials drain_together(const Aggregation& aggregation, Frame& base, Arena& arena,
                        const std::optional<Top>& top) {
  const size_t threads = base.worker().run().threads;
  // The result points into each member's arena.
  const auto arenas = std::make_shared<MemberArenas>(threads);
  arena.keep(arenas);
  Partials partials(threads);
  run_together(base, threads, [&](size_t member, Frame& own_base, TicketCounter* tickets) {
    partials[member] = std::make_unique<Partial>(
        aggregation, own_base, (*arenas)[member].emplace(arena.memory(), arena.depth()));
    partials[member]->drain(tickets, member == 0, top);
  });
  std::erase_if(partials, [](const auto& partial) { return !partial || partial->parts().empty(); });
  return partials;
}

std::unique_ptr<Partial> merge(const Aggregation& aggregation, Frame& base, Arena& arena,
                               Partials partials) {
  if (partials.size() == 1) return std::move(partials[0]);
  std::vector<std::pair<const Part*, size_t>> parts;
  for (size_t member = 0; member < partials.size(); ++member) {
    for (const Part& part : partials[member]->parts()) parts.emplace_back(&part, member);
  }
  std::ranges::sort(parts, {}, [](const auto& entry) { return entry.first->ticket; });
  auto merged = std::make_unique<Partial>(aggregation, base, arena);
  if (partials.empty()) return merged;
  merged->start_merge(**std::ranges::max_element(partials, {}, &Partial::slot_count));
  std::vector<uint32_t*> slots;
  slots.reserve(partials.size());
  for (const auto& partial : partials)
    slots.push_back(arena.allocate<uint32_t>(partial->slot_count()));
  for (const auto& [part, member] : parts) {
    base.worker().poll();
    merged->absorb(*partials[member], *part, slots[member]);
  }
  return merged;
}

}  // namespace

std::span<const Vector> Aggregates::key_columns(size_t first, size_t count, Arena& arena) const {
  return columns_of_rows(table->width(), count, [&](size_t i) { return key(first + i); }, arena);
}

Aggregates aggregate(const Aggregation& aggregation, Frame& base, Arena& arena,
                     std::optional<Top> top) {
  StepScope scope(base.worker(), aggregation.step);
  Aggregates result;
  if (threads_for(aggregation.pipeline, base) > 1) {
    result = merge(aggregation, base, arena, drain_together(aggregation, base, arena, top))
                 ->finish(base.worker());
  } else {
    Partial partial(aggregation, base, arena);
    partial.drain(nullptr, true, top);
    result = partial.finish(base.worker());
  }
  scope.count(0, result.slots);
  return result;
}

Aggregates aggregate_in_order(const Aggregation& aggregation, Frame& base) {
  MemoryBudget& budget = base.worker().run().memory;
  Arena& arena = base.arena();
  const Arena::DrawingOn lists(arena, arena.depth() == 0 ? budget.lasting() : budget.passing());
  return aggregate(aggregation, base, arena);
}

}  // namespace trawl::exec
