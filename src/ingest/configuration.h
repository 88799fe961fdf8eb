#pragma once

#include "ingest/capture/captured_device.h"
#include "ingest/model/device_model.h"
#include "ingest/model/scope.h"

namespace trawl::ingest {

enum class ConfigEnd : uint8_t { kWhole, kCutOff };

/// Reads a device's configuration, which it must have, with the parser for its OS. Throws an Error
/// if the text is past a limit.
ConfigEnd read_configuration(const CapturedDevice& device, Scope scope, DeviceModel& model,
                             std::vector<Note>& notes);

}  // namespace trawl::ingest
