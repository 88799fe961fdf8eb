#include "exec/spill/partitions.h"

#include <algorithm>
#include <bit>
#include <numeric>

#include "exec/spill/grouper.h"
#include "exec/teamwork.h"
#include "exec/workspace.h"
#include "vector/row_hash.h"

namespace trawl::exec {
namespace {

/// The rows whose keys hash to some range.
struct Partition {
  std::vector<Tape> tapes;
  uint64_t least = UINT64_MAX;
  uint64_t greatest = 0;
};

/// Deals one member's rows out to the partitions of a range of hashes.
class Splitter {
 public:
  Splitter(const Spill& spill, const RowFormat& format, size_t member, const Partition& whole)
      : least_(whole.least),
        shift_(std::max(static_cast<int>(std::bit_width(whole.greatest - whole.least)) -
                            std::countr_zero(spill.fan()),
                        0)),
        parts_(spill.fan()) {
    writers_.reserve(parts_.size());
    for (size_t i = 0; i < parts_.size(); ++i) writers_.push_back(spill.new_tape(format, member));
  }

  void add(std::span<const Vector> columns, std::span<const uint64_t> hashes, Arena& scratch) {
    const auto part_of = [&](uint64_t hash) { return (hash - least_) >> shift_; };
    ends_.assign(parts_.size(), 0);
    for (const uint64_t hash : hashes) {
      Partition& part = parts_[part_of(hash)];
      part.least = std::min(part.least, hash);
      part.greatest = std::max(part.greatest, hash);
      ++ends_[part_of(hash)];
    }
    std::exclusive_scan(ends_.begin(), ends_.end(), ends_.begin(), uint32_t{0});
    auto* rows = scratch.allocate<uint32_t>(hashes.size());
    for (uint32_t row = 0; row < hashes.size(); ++row) rows[ends_[part_of(hashes[row])]++] = row;
    for (size_t i = 0, begin = 0; i < parts_.size(); begin = ends_[i++]) {
      writers_[i].add(columns, {rows + begin, rows + ends_[i]});
    }
  }

  std::vector<Partition> finish() {
    for (size_t i = 0; i < parts_.size(); ++i) parts_[i].tapes = {writers_[i].finish()};
    writers_.clear();
    return std::move(parts_);
  }

 private:
  uint64_t least_;
  int shift_;
  std::vector<Partition> parts_;
  std::vector<TapeWriter> writers_;
  std::vector<uint32_t> ends_;
};

/// Each row on disk is its position, its keys, and its measures as those of a group of one or more.
class Partitioner {
 public:
  Partitioner(const Aggregation& aggregation, const Spill& spill, const TakeGroups& take)
      : aggregation_(aggregation), spill_(spill), take_(take), measures_(aggregation.measures) {
    const TypeRef integer = scalar_type(TypeKind::kInteger);
    format_.types = aggregation.keys;
    format_.types.insert(format_.types.begin(), integer);
    for (Measure& measure : measures_) {
      if (measure.keep == Keep::kCount) measure = {Keep::kSum, integer, measure.place};
      format_.types.push_back(measure.type);
    }
    measures_.push_back({Keep::kFirst, integer});
  }

  void run() const {
    const std::vector<Partition> partitions = split_pipeline();
    try {
      share_out(spill_.base().worker(), spill_.members(), partitions.size(),
                [&](size_t i, size_t member, Worker& worker) {
                  aggregate_or_split(partitions[i], member, worker);
                });
    } catch (const RunError& error) {
      spill_.base().raise(0, error.place, error.what());
    }
  }

 private:
  struct alignas(kCacheLine) Intake {
    std::optional<Splitter> splitter;
    std::vector<Partition> partitions;
    size_t rest = 0;  ///< Batches to go before it tries to condense one again.
  };

  std::vector<Partition> split_pipeline() const {
    std::vector<Intake> intakes(spill_.members());
    spill_.drain(
        [&](size_t member, const Spill::Batch& batch) {
          Intake& intake = intakes[member];
          if (!intake.splitter)
            intake.splitter.emplace(spill_, format_, member, Partition{{}, 0, UINT64_MAX});
          take_in(batch, intake);
        },
        [&](size_t member) {
          if (auto& splitter = intakes[member].splitter)
            intakes[member].partitions = splitter->finish();
        });
    std::vector<Partition> all(spill_.fan());
    for (Intake& intake : intakes) {
      for (size_t i = 0; i < intake.partitions.size(); ++i) {
        Partition& part = intake.partitions[i];
        all[i].tapes.push_back(std::move(part.tapes[0]));
        all[i].least = std::min(all[i].least, part.least);
        all[i].greatest = std::max(all[i].greatest, part.greatest);
      }
    }
    return all;
  }

  void take_in(const Spill::Batch& batch, Intake& intake) const {
    static constexpr Word kOne = 1;
    Frame& frame = batch.frame;
    const std::span<Vector> columns(frame.arena().allocate<Vector>(format_.types.size()),
                                    format_.types.size());
    std::ranges::copy(batch.outputs.first(columns.size() - 1), columns.begin() + 1);
    Vector* values = &columns[aggregation_.keys.size()];
    for (const Measure& measure : aggregation_.measures) {
      ++values;
      if (measure.keep == Keep::kCount) *values = Vector::constant(&kOne);
      if (measure.keep != Keep::kSum) continue;
      // Only here is the row's device known.
      frame.require_present(
          values->is_constant() ? Column::constant((*values)[0]) : Column::flat(values->data()),
          kNullInSum, measure.place);
    }
    size_t rows = frame.rows();
    if (intake.rest > 0) {
      --intake.rest;
    } else {
      constexpr size_t kRest = 32;
      rows = condense(columns.subspan(1), frame);
      if (rows * 2 > frame.rows()) intake.rest = kRest;
    }
    columns[0] = Column::consecutive(batch.position).vector(rows, frame.arena());
    intake.splitter->add(columns, hashes_of(columns, rows, frame.arena()), frame.arena());
  }

  /// Replaces the rows of a batch by their groups, if it can. Returns how many rows there then are.
  size_t condense(std::span<Vector> columns, Frame& frame) const {
    const auto measures = std::span(measures_).first(aggregation_.measures.size());
    if (std::ranges::count(measures, Keep::kAll, &Measure::keep) > 0) return frame.rows();
    Grouper grouper(aggregation_.keys, measures, frame.worker(), frame.arena());
    grouper.add(columns, frame.rows(), frame.arena());
    Aggregates groups;
    try {
      groups = grouper.finish();
    } catch (const RunError&) {
      return frame.rows();  // A part of a sum may overflow where the whole does not.
    }
    const size_t keys = aggregation_.keys.size();
    std::ranges::copy(groups.key_columns(0, groups.slots, frame.arena()), columns.begin());
    for (size_t i = 0; i < measures.size(); ++i) {
      columns[keys + i] = Vector::flat(groups.measures[i].data());
    }
    return groups.slots;
  }

  std::span<const uint64_t> hashes_of(std::span<const Vector> columns, size_t rows,
                                      Arena& scratch) const {
    return hash_rows(spill_.base().view(), aggregation_.keys,
                     columns.subspan(1, aggregation_.keys.size()), rows, scratch);
  }

  /// Calls `visit(columns, rows, scratch)`.
  template <class Visit>
  void for_each_batch(const Partition& partition, Worker& worker, Visit visit) const {
    TapeMerger merger = spill_.read(partition.tapes, format_, worker);
    Arena scratch(worker.run().memory.passing(), spill_.working_depth() + 1);
    for (auto rows = merger.next(); !rows.empty(); rows = merger.next()) {
      scratch.reset();
      const auto row_at = [&](size_t row) { return rows[row]; };
      visit(columns_of_rows(format_.types.size(), rows.size(), row_at, scratch), rows.size(),
            scratch);
    }
  }

  Aggregates aggregate_in(Arena& arena, const Partition& partition, Worker& worker) const {
    Grouper grouper(aggregation_.keys, measures_, worker, arena);
    for_each_batch(partition, worker, [&](auto columns, size_t rows, Arena& scratch) {
      std::ranges::rotate(columns, columns.begin() + 1);  // The position is the last measure.
      grouper.add(columns, rows, scratch);
    });
    return grouper.finish();
  }

  bool aggregate_if_it_fits(const Partition& partition, size_t member, Worker& worker) const {
    try {
      Workspace workspace(worker.run().memory, spill_.share() / 4 * 3, spill_.working_depth());
      take_(member, aggregate_in(workspace.arena(), partition, worker), worker);
      return true;
    } catch (const Workspace::Outgrown&) {
      return false;
    }
  }

  void aggregate_or_split(const Partition& partition, size_t member, Worker& worker) const {
    if (partition.least > partition.greatest) return;
    // One key cannot be split. Its members arrive in order, so mapped pages will do for them.
    if (partition.least == partition.greatest) {
      return take_(member, aggregate_in(spill_.lasting(member), partition, worker), worker);
    }
    if (aggregate_if_it_fits(partition, member, worker)) return;
    Splitter splitter(spill_, format_, member, partition);
    for_each_batch(partition, worker, [&](auto columns, size_t rows, Arena& scratch) {
      splitter.add(columns, hashes_of(columns, rows, scratch), scratch);
    });
    for (const Partition& part : splitter.finish()) aggregate_or_split(part, member, worker);
  }

  const Aggregation& aggregation_;
  const Spill& spill_;
  const TakeGroups& take_;
  std::vector<Measure> measures_;  ///< Those that combine the rows on disk, and the first position.
  RowFormat format_;
};

}  // namespace

void aggregate_by_partition(const Aggregation& aggregation, const Spill& spill,
                            const TakeGroups& take) {
  Partitioner(aggregation, spill, take).run();
}

}  // namespace trawl::exec
