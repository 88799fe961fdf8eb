#pragma once

#include <memory>
#include <vector>

#include "exec/accumulator.h"
#include "exec/pipeline.h"
#include "vector/key_table.h"

namespace trawl::exec {

struct Measure {
  Keep keep = Keep::kAll;
  TypeRef type = nullptr;  ///< Of the values.
  Place place;
};

/// Drains a pipeline into slots: one for each row of the base frame or, if there are keys, for each
/// different key under each row. Reductions, groups, `distinct`, sorts and indexes all start here.
struct Aggregation {
  /// Its outputs are the keys, then a value for each measure.
  Pipeline pipeline;
  std::vector<TypeRef> keys;
  std::vector<Measure> measures;
  StepId step = 0;
};

/// The outcome of an aggregation, valid as long as the base frame's arena.
struct Aggregates {
  size_t slots = 0;
  /// Null without keys. After the keys it has one more column, the base row, unless there is only
  /// one of those.
  std::shared_ptr<const KeyTable> table;
  std::vector<std::span<const Word>> measures;  ///< For each, a word for each slot.
};

/// Uses all threads if the pipeline allows it.
Aggregates aggregate(const Aggregation& aggregation, Frame& base);

}  // namespace trawl::exec
