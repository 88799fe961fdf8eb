#pragma once

#include <vector>

#include "ingest/model/problems.h"
#include "pattern/config_tree.h"

namespace trawl::ingest::cisco {

/// Carries out IOS XR's `apply-group` and `exclude-group`, and drops the groups themselves. What a
/// block inherits goes before its own lines, and what counts most goes last. A group that is not
/// defined is reported. Throws an Error if inheriting would make too many lines.
std::vector<pattern::TreeLine> apply_groups(std::vector<pattern::TreeLine> lines,
                                            Problems& problems);

}  // namespace trawl::ingest::cisco
