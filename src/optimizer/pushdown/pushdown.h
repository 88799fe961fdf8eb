#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Has a source do the work on its own tables, as far as its features go.
///
///   foreach r in network.extensions.orders.value       fetched = _fetch(`SELECT …`, {p1: 5});
///   where r.ports > 5                             =>   foreach r in fetched
///   group r as rs by r.site as site                    select {site: r.site, n: r.length_rs}
///   select {site, n: length(rs)}
///
/// A request reads no variable, so it is sent at most once in a run. Its literals stay slots. What
/// can raise an error, or would mean something else to the source, stays in the plan.
void push_down(PassContext& context);

}  // namespace trawl::optimizer
