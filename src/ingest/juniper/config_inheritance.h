#pragma once

#include "ingest/config/rules.h"
#include "ingest/config/word_tree.h"

// Each copies statements to where they take effect. Among the values of one setting, the one that
// counts most comes last: the local one, after a range's, after those of groups.

namespace trawl::ingest::juniper {

/// Gives the members of each `interface-range` its statements.
void apply_interface_ranges(WordTree& tree, const Reading& reading);

/// Carries out `apply-groups` and `apply-groups-except`, with wildcards. Of the groups for the two
/// routing engines or cluster nodes, that of the first is used.
void apply_groups(WordTree& tree);

}  // namespace trawl::ingest::juniper
