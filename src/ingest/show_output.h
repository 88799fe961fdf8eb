#pragma once

#include "ingest/capture/captured_device.h"
#include "ingest/model/device_model.h"
#include "ingest/model/scope.h"

namespace trawl::ingest {

/// Whether a command prints one of the large tables that Scope::kTopology has no use for.
bool is_beyond_topology(std::string_view command);

/// Whether a command lists what CDP or LLDP heard, on any platform.
bool shows_cables(std::string_view command);

/// Adds what a device's show output says to a model that already holds its configuration.
void read_show_output(const CapturedDevice& device, Scope scope, DeviceModel& model,
                      std::vector<Note>& notes);

}  // namespace trawl::ingest
