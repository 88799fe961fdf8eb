#pragma once

#include "ingest/model/device_model.h"
#include "ingest/record_builder.h"

namespace trawl::ingest {

/// Sets every field of a Device that comes from its model. `first_line` is where the configuration
/// starts in its file.
void set_model_fields(RecordBuilder& device, DeviceModel& model, uint32_t first_line, Arena& arena);

}  // namespace trawl::ingest
