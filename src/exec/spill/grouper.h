#pragma once

#include "exec/aggregation.h"

namespace trawl::exec {

/// Aggregates rows that come as columns, in order: the keys, then a value for each measure. A
/// Fault becomes a RunError that names no device.
class Grouper {
 public:
  Grouper(std::span<const TypeRef> keys, std::span<const Measure> measures, Worker& worker,
          Arena& arena);

  void add(std::span<const Vector> columns, size_t rows, Arena& scratch);
  Aggregates finish();

 private:
  template <class Action>
  void for_each_measure(Action action);

  std::span<const Measure> measures_;
  Worker& worker_;
  Arena& arena_;
  std::shared_ptr<KeyTable> table_;
  std::vector<std::unique_ptr<Accumulator>> accumulators_;
};

}  // namespace trawl::exec
