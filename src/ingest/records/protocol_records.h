#pragma once

#include "ingest/model/device_model.h"

namespace trawl::ingest {

/// A Bgp. `first_line` is where the configuration starts in its file.
Word bgp_record(const Bgp& bgp, uint32_t first_line, Arena& arena);

/// An Ospf, by the name of each VRF that has one.
std::map<std::string_view, Word> ospf_records(const DeviceModel& model, Arena& arena);

}  // namespace trawl::ingest
