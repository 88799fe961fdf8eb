#pragma once

#include "ingest/model/device_model.h"

namespace trawl::ingest {

/// An Iface for each interface that is not a subinterface. `first_line` is where the configuration
/// starts in its file.
std::vector<Word> interface_records(const DeviceModel& model, uint32_t first_line, Arena& arena);

}  // namespace trawl::ingest
