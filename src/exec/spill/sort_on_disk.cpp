#include "exec/spill/on_disk.h"
#include "exec/spill/sorted_tapes.h"

namespace trawl::exec {

Word sort_on_disk(const Aggregation& aggregation, const Ordering& ordering, size_t most,
                  Frame& base) {
  StepScope scope(base.worker(), aggregation.step);
  scope.count(0, 1);
  RowFormat format{.descending = ordering.descending};
  for (const Measure& measure : aggregation.measures) format.types.push_back(measure.type);
  format.types.insert(format.types.begin() + static_cast<ptrdiff_t>(format.position()),
                      scalar_type(TypeKind::kInteger));
  const Spill spill(aggregation, base);
  return spill.merge_into_list(sorted_tapes(spill, format, most), format, ordering.value_is_fields,
                               most);
}

}  // namespace trawl::exec
