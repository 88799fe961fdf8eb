#pragma once

#include <memory>

#include "engine/query.h"
#include "output/table.h"

namespace trawl::engine {

/// Whether other queries might be derived from the rows of this one.
bool can_serve_others(const Query& query);

/// A plan that makes the rows of `narrow`, in their order, out of `rows`, which are those of
/// `wide`. Null unless that is provably right (docs/caches.md). It runs on the view that the rows
/// came from, and they must outlive it. If it fails, only running `narrow` itself gives the right
/// error.
std::unique_ptr<plan::Plan> derive(const std::shared_ptr<const Query>& narrow, const Query& wide,
                                   const output::Table& rows);

}  // namespace trawl::engine
