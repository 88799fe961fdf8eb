#pragma once

#include "optimizer/pass.h"

namespace trawl::optimizer {

/// Stops going through a list once the answer is decided.
///
///   length(c) > 3   =>   length(_limit(c, 4)) > 3
///   any(c)          =>   !isEmpty(_limit(foreach x in c where x select true, 1))
///
/// Every count from 4 up compares alike. Declines if the count or the list has another reader, or a
/// smaller limit is already in place. A list that is there anyway knows its length.
void limit_counts(PassContext& context);

}  // namespace trawl::optimizer
