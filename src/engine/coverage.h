#pragma once

#include "engine/query.h"
#include "output/report/report.h"

namespace trawl::engine {

/// Which devices have the data that a check needs. If the check exports `hasData(device)`, that
/// decides; otherwise the parts of the data model that it reads do.
///
/// `query` was prepared from `text` and `options`. Throws an Error if `hasData` is at fault.
output::Coverage measure_coverage(const QueryText& text, const Query& query,
                                  const QueryOptions& options, const View& view,
                                  const exec::RunOptions& run);

}  // namespace trawl::engine
