#pragma once

#include "engine/query.h"
#include "engine/secret_mask.h"
#include "output/table.h"

namespace trawl::engine {

struct CollectOptions {
  /// A Bool column. Only the rows where it is true are kept, and they go without it.
  std::optional<size_t> filter;
  const SecretMask* mask = nullptr;
};

/// Runs a query that compiled, and gives rows that need neither it nor the view afterwards. They
/// may take as much memory again as the run. Throws what exec::Run::advance does.
output::Table collect_rows(std::shared_ptr<const Query> query, const View& view,
                           const exec::RunOptions& run, const CollectOptions& options = {});

/// Compiles and runs a query of Trawl's own, which cannot be wrong.
output::Table collect_rows(QueryText text, const QueryOptions& query, const View& view,
                           const exec::RunOptions& run, const CollectOptions& options = {});

}  // namespace trawl::engine
