#pragma once

#include "engine/scan/scan.h"

namespace trawl::engine {

/// A query as parts that any machines can run, each on some partitions, and a merge that gives
/// exactly the rows of one machine, in their order. See cut.h. Safe on any thread.
class SplitQuery {
 public:
  /// Nothing for a query that does not compile, or that has to run whole.
  static std::optional<SplitQuery> prepare(const Prepare& prepare, QueryOptions options);

  /// For its diagnostics, the sets that it reads, and the places of errors in a part or the merge.
  const Query& query() const { return *merge_; }

  /// Throws what exec::Run::advance does.
  std::string run_part(const Dataset& data, const Partitions& partitions,
                       const exec::RunOptions& run) const;

  /// `parts` are for partitions that together are all, in any order. Throws what exec::Run::advance
  /// does; and an Error of kind kInput for a part that is damaged or of another query, snapshot or
  /// version of mutable data, or if the parts leave out or repeat a partition.
  output::Table merge(const Dataset& data, std::span<const std::string_view> parts,
                      const exec::RunOptions& run) const;

 private:
  SplitQuery() = default;

  uint64_t subject(const Dataset& data) const;

  std::shared_ptr<const Query> part_;
  Driver driver_;
  std::shared_ptr<const Query> merge_;
  uint32_t rows_slot_ = 0;
};

}  // namespace trawl::engine
