#pragma once

#include <span>
#include <vector>

#include "pattern/config_tree.h"

namespace trawl::ingest::cisco {

/// Gives lines in IOS XR's `formal` form the blocks that they would have in the usual one.
///
///   router bgp 1 neighbor 10.0.0.2 remote-as 2    =>    router bgp 1
///                                                        neighbor 10.0.0.2
///                                                         remote-as 2
///
/// Lines in a row share their blocks. Other lines stay as they are.
std::vector<pattern::TreeLine> unfold_formal_lines(std::span<const pattern::TreeLine> lines);

}  // namespace trawl::ingest::cisco
