#pragma once

#include "ingest/model/device_model.h"

namespace trawl::ingest {

/// Whether any VRF's routing table of that family was captured. Forwarding tables then hold only
/// what was captured; otherwise they hold the configured static routes.
bool has_captured_routes(const DeviceModel& model, bool v6);

/// A NetworkInstance for each VRF, the default one first. Sorts the model's routes. `first_line` is
/// where the configuration starts in its file.
std::vector<Word> instance_records(DeviceModel& model, uint32_t first_line, Arena& arena);

}  // namespace trawl::ingest
