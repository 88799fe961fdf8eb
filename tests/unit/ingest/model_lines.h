#pragma once

#include <string>
#include <vector>

#include "ingest/model/device_model.h"

namespace trawl::ingest {

/// A line for each thing in a model that show output can tell, with only what is known of it.
std::vector<std::string> model_lines(DeviceModel& model);

}  // namespace trawl::ingest
