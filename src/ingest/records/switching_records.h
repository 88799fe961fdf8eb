#pragma once

#include "ingest/model/device_model.h"

namespace trawl::ingest {

/// A NamedVlanCollection for each name that VLANs are declared with.
std::vector<Word> declared_vlan_records(const DeviceModel& model, Arena& arena);

/// A Vlan for each that some port carries.
std::vector<Word> carried_vlan_records(const DeviceModel& model, Arena& arena);

/// The NetworkInstanceFdb.
Word mac_table_record(const DeviceModel& model, Arena& arena);

}  // namespace trawl::ingest
