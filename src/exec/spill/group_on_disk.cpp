// Each partition's groups go to a tape, and the tapes are merged by the position of each group's
// first row.

#include <mutex>

#include "exec/spill/on_disk.h"
#include "exec/spill/partitions.h"

namespace trawl::exec {
namespace {

TypeRef result_type(const Measure& measure, TypePool& pool) {
  if (measure.keep == Keep::kCount) return scalar_type(TypeKind::kInteger);
  return measure.keep == Keep::kAll ? pool.list(measure.type) : measure.type;
}

}  // namespace

Word group_on_disk(const Aggregation& aggregation, std::span<const GroupField> fields,
                   Frame& base) {
  StepScope scope(base.worker(), aggregation.step);
  TypePool pool;
  RowFormat format{{scalar_type(TypeKind::kInteger)}};
  for (const auto [is_key, index] : fields) {
    format.types.push_back(is_key ? aggregation.keys[index]
                                  : result_type(aggregation.measures[index], pool));
  }
  const Spill spill(aggregation, base);
  std::mutex mutex;
  std::vector<Tape> tapes;
  aggregate_by_partition(aggregation, spill, [&](size_t member, const Aggregates& groups, Worker&) {
    TapeWriter tape = spill.new_tape(format, member);
    std::vector<Word> row(format.types.size());
    for (size_t slot = 0; slot < groups.slots; ++slot) {
      row[0] = groups.measures.back()[slot];
      for (size_t i = 0; i < fields.size(); ++i) row[i + 1] = fields[i].of(groups, slot);
      tape.add(row.data());
    }
    const std::scoped_lock lock(mutex);
    tapes.push_back(tape.finish());
  });
  const Word list = spill.merge_into_list(std::move(tapes), format, true);
  scope.count(0, boxed_items(list).size());
  return list;
}

}  // namespace trawl::exec
