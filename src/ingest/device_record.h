#pragma once

#include "ingest/capture/captured_device.h"
#include "ingest/topology/topology.h"

namespace trawl::ingest {

/// What other devices may refer to. Whatever is wrong with the files is left for the record to say.
Outline outline_device(const CapturedDevice& device);

/// The boxed Device for what was captured, whose outline has `index` in the topology. What was not
/// understood, and whatever makes it a failed device, is added to `notes`.
Word build_device_record(const CapturedDevice& device, const Topology& topology, size_t index,
                         Arena& arena, std::vector<Note>& notes);

}  // namespace trawl::ingest
