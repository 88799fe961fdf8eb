#include "exec/collection_nodes.h"

#include "exec/sort.h"
#include "exec/spill/on_disk.h"
#include "exec/teamwork.h"
#include "exec/workspace.h"

namespace trawl::exec {
namespace {

/// Under a higher limit, a sort keeps all its rows.
constexpr Word kMostContenders = 100'000;

/// A list of `count` records, each of whose fields is `field(record, index)`.
template <class FieldOf>
NewWords make_records(size_t count, size_t width, Worker& worker, Arena& arena, FieldOf field) {
  constexpr size_t kJob = size_t{1} << 12;
  const NewWords list = allocate_list(arena, count);
  const NewRecords made = allocate_records(arena, width, list.parts);
  const auto fill = [&](size_t first, size_t end) {
    for (size_t index = 0; index < width; ++index) {
      for (size_t i = first; i < end; ++i) made.field(i, index) = field(i, index);
    }
  };
  if (count <= 8 * kJob) {
    fill(0, count);
    return list;
  }
  share_out(worker, worker.run().threads, count / kJob + 1, [&](size_t job, size_t, Worker&) {
    fill(job * kJob, std::min((job + 1) * kJob, count));
  });
  return list;
}

class ReduceNode final : public Node {
 public:
  explicit ReduceNode(Aggregation aggregation) : aggregation_(std::move(aggregation)) {}

  Column evaluate(Frame& frame) const override {
    return Column::flat(aggregate_in_order(aggregation_, frame).measures[0].data());
  }

 private:
  Aggregation aggregation_;
};

class GroupsNode final : public HoldingNode {
 public:
  GroupsNode(Aggregation aggregation, std::vector<GroupField> fields)
      : aggregation_(std::move(aggregation)), fields_(std::move(fields)) {}

 private:
  Column in_memory(Frame& frame, Arena& arena) const override {
    const Aggregates groups = aggregate(aggregation_, frame, arena);
    const StepScope scope(frame.worker(), aggregation_.step);
    const NewWords records =
        make_records(groups.slots, fields_.size(), frame.worker(), arena,
                     [&](size_t slot, size_t i) { return fields_[i].of(groups, slot); });
    if (frame.rows() == 1) return Column::constant(records.word);
    return by_base_row(records.parts, *groups.table, frame, arena);
  }

  Word on_disk(Frame& frame) const override { return group_on_disk(aggregation_, fields_, frame); }

  Column by_base_row(std::span<const Word> records, const KeyTable& table, Frame& frame,
                     Arena& arena) const {
    auto* rows = arena.allocate<uint32_t>(records.size());
    for (size_t slot = 0; slot < records.size(); ++slot) {
      rows[slot] = static_cast<uint32_t>(table.key(slot)[aggregation_.keys.size()]);
    }
    // The records are in this arena already, so their type plays no part.
    const auto lists =
        make_accumulator(Keep::kAll, scalar_type(TypeKind::kNothing), frame.view(), arena);
    const std::span<Word> out = frame.new_words();
    lists->add({records.size(), rows}, Vector::flat(records.data()), 0);
    lists->finish(out, frame.worker());
    return Column::flat(out.data());
  }

  Aggregation aggregation_;
  std::vector<GroupField> fields_;
};

class SortNode final : public HoldingNode {
 public:
  SortNode(Aggregation aggregation, Ordering ordering)
      : aggregation_(std::move(aggregation)), ordering_(std::move(ordering)) {}

 private:
  Column in_memory(Frame& frame, Arena& arena) const override {
    std::span<const Word> limits;
    if (ordering_.limit) limits = evaluate_limit(*ordering_.limit, ordering_.limit_place, frame);
    std::optional<Top> top;
    if (limits.size() == 1 && limits[0] > 0 && limits[0] <= kMostContenders) {
      top = {static_cast<size_t>(limits[0]), ordering_.descending[0]};
    }
    const Aggregates lists = aggregate(aggregation_, frame, arena, top);
    const StepScope scope(frame.worker(), aggregation_.step);
    const std::span<Word> out = frame.new_words();
    std::vector<SortKey> keys(ordering_.descending.size());
    for (size_t row = 0; row < out.size(); ++row) {
      for (size_t i = 0; i < keys.size(); ++i) {
        keys[i] = {boxed_items(lists.measures[i][row]), aggregation_.measures[i].type,
                   ordering_.descending[i]};
      }
      const size_t most = limits.empty() ? SIZE_MAX : limits[row];
      out[row] = arrange(sorted_order(keys, most, frame.worker(), arena.memory()), lists, row,
                         frame.worker(), arena);
    }
    return Column::flat(out.data());
  }

  Word on_disk(Frame& frame) const override {
    const size_t most = ordering_.limit
                            ? evaluate_limit(*ordering_.limit, ordering_.limit_place, frame)[0]
                            : SIZE_MAX;
    return sort_on_disk(aggregation_, ordering_, most, frame);
  }

  Word arrange(std::span<const uint32_t> order, const Aggregates& lists, size_t row, Worker& worker,
               Arena& arena) const {
    const auto values = std::span(lists.measures).subspan(ordering_.descending.size());
    if (ordering_.value_is_fields) {
      const auto field = [&](size_t i, size_t index) {
        return boxed_items(values[index][row])[order[i]];
      };
      return make_records(order.size(), values.size(), worker, arena, field).word;
    }
    const NewWords list = allocate_list(arena, order.size());
    gather(boxed_items(values[0][row]).data(), order, list.parts.data());
    return list.word;
  }

  Aggregation aggregation_;
  Ordering ordering_;
};

}  // namespace

NodePtr reduce_node(Aggregation aggregation) {
  return std::make_shared<ReduceNode>(std::move(aggregation));
}

NodePtr groups_node(Aggregation aggregation, std::vector<GroupField> fields) {
  return std::make_shared<GroupsNode>(std::move(aggregation), std::move(fields));
}

NodePtr sort_node(Aggregation aggregation, Ordering ordering) {
  return std::make_shared<SortNode>(std::move(aggregation), std::move(ordering));
}

}  // namespace trawl::exec
