#pragma once

#include "ingest/capture/captured_device.h"
#include "ingest/model/device_model.h"
#include "ingest/model/scope.h"

namespace trawl::ingest {

/// Adds what a device's show output says to a model that already holds its configuration.
void read_show_output(const CapturedDevice& device, Scope scope, DeviceModel& model,
                      std::vector<Note>& notes);

}  // namespace trawl::ingest
