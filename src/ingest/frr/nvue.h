#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::frr {

/// Reads what Cumulus's NVUE writes: `nv set` commands, or the same settings as `startup.yaml`.
void read_nvue(const StatementTree& tree, Reading& reading);

}  // namespace trawl::ingest::frr
