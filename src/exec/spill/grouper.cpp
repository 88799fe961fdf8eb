#include "exec/spill/grouper.h"

namespace trawl::exec {

Grouper::Grouper(std::span<const TypeRef> keys, std::span<const Measure> measures, Worker& worker,
                 Arena& arena)
    : measures_(measures),
      worker_(worker),
      arena_(arena),
      table_(std::make_shared<KeyTable>(keys, worker.run().view, arena)) {
  for (const Measure& measure : measures) {
    accumulators_.push_back(make_accumulator(measure.keep, measure.type, worker.run().view, arena));
  }
}

template <class Action>
void Grouper::for_each_measure(Action action) {
  for (size_t i = 0; i < accumulators_.size(); ++i) {
    try {
      accumulators_[i]->grow(table_->size());
      action(*accumulators_[i], i);
    } catch (const Fault& fault) {
      throw RunError(fault.message, measures_[i].place, "");
    }
  }
}

void Grouper::add(std::span<const Vector> columns, size_t rows, Arena& scratch) {
  const size_t keys = columns.size() - measures_.size();
  auto* ids = scratch.allocate<uint32_t>(rows);
  table_->insert(columns.first(keys), rows, ids, scratch);
  for_each_measure(
      [&](Accumulator& measure, size_t i) { measure.add({rows, ids}, columns[keys + i], 0); });
}

Aggregates Grouper::finish() {
  Aggregates groups{.slots = table_->size(), .table = table_};
  for_each_measure([&](Accumulator& measure, size_t) {
    const std::span<Word> out(arena_.allocate<Word>(groups.slots), groups.slots);
    measure.finish(out, worker_);
    groups.measures.emplace_back(out);
  });
  return groups;
}

}  // namespace trawl::exec
