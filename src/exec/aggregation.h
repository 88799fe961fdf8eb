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

/// The outcome of an aggregation, valid as long as the arena that it was made in.
struct Aggregates {
  size_t slots = 0;
  /// Null without keys. After the keys it has one more column, the base row, unless there is only
  /// one of those.
  std::shared_ptr<const KeyTable> table;
  /// Each slot's number in the table; empty if that is the slot's own.
  std::span<const uint32_t> key_ids;
  std::vector<std::span<const Word>> measures;  ///< For each, a word for each slot.

  const Word* key(size_t slot) const { return table->key(key_ids.empty() ? slot : key_ids[slot]); }

  /// The keys of `count` slots, as a vector for each column of the table.
  std::span<const Vector> key_columns(size_t first, size_t count, Arena& arena) const;
};

/// Says that, in the order of the first output, only so many rows of the one base row are wanted.
struct Top {
  size_t rows = 0;
  bool descending = false;
};

/// Uses all threads if the pipeline allows it. Tables draw on the memory of `arena`, which has the
/// depth of the base frame's.
Aggregates aggregate(const Aggregation& aggregation, Frame& base, Arena& arena,
                     std::optional<Top> top = {});

/// For an aggregation without keys, in the base frame's arena. Its slots fill in order, so mapped
/// pages will do for lists of any length.
Aggregates aggregate_in_order(const Aggregation& aggregation, Frame& base);

}  // namespace trawl::exec
