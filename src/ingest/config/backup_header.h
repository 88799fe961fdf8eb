#pragma once

#include "ingest/model/device_model.h"

// What devices and backup tools such as Oxidized and RANCID write around a configuration.

namespace trawl::ingest {

/// Sets the version and the model from comments, or else from a `version` line.
void read_backup_header(std::string_view config, DeviceModel& model);

/// Whether a device printed this text, so that it had the closing line of its platform.
bool has_capture_header(std::string_view config);

}  // namespace trawl::ingest
