#pragma once

#include "ingest/model/device_model.h"

namespace trawl::ingest::frr {

/// A port of a VLAN-aware bridge has the bridge's VLANs, unless it names its own.
void settle_bridge(DeviceModel& model, const Interface& bridge,
                   const std::vector<std::string>& ports);

}  // namespace trawl::ingest::frr
