#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Moves each total condition up to just below the last variable that it reads.
///
///   foreach d in ds foreach i in d.interfaces where p(d)
///     =>   foreach d in ds where p(d) foreach i in d.interfaces
///
/// It must be total where it lands, so it never overtakes a guard that it needs. One that can raise
/// stays, since a loop or filter above it might have kept every binding away. None crosses a
/// `group`, and those that land together keep their order.
void float_wheres(PassContext& context);

}  // namespace trawl::optimizer
