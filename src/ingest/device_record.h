#pragma once

#include "ingest/capture/captured_device.h"
#include "value/word.h"

namespace trawl::ingest {

/// The boxed Device for what was captured. Whatever makes it a failed device is added to `notes`.
Word build_device_record(const CapturedDevice& device, Arena& arena, std::vector<Note>& notes);

}  // namespace trawl::ingest
