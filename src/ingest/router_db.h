#pragma once

#include "ingest/capture/grouping.h"
#include "ingest/capture/source_tree.h"
#include "ingest/job.h"

namespace trawl::ingest {

/// Adds a failed device to the job for each that a `router.db` of RANCID or Oxidized lists, but
/// that has no file in or under the list's folder. Call it while no worker is adding any.
void add_devices_without_backups(const SourceTree& tree, const Grouping& grouping, Job& job);

}  // namespace trawl::ingest
