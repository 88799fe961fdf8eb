#include "ingest/frr/bridge.h"

namespace trawl::ingest::frr {

void settle_bridge(DeviceModel& model, const Interface& bridge,
                   const std::vector<std::string>& ports) {
  const Switchport shared = bridge.switchport.value_or(Switchport());
  const NumberSet declared = shared.trunk_vlans.value_or(NumberSet());
  for (const NumberRange range : declared.ranges()) {
    for (uint32_t id = range.first; id <= range.last; ++id) model.vlans[id];
  }
  for (const std::string& name : ports) {
    Switchport& port = model.interfaces[name].switched();
    port.mode = port.access_vlan ? "ACCESS" : "TRUNK";
    if (!port.native_vlan) port.native_vlan = shared.native_vlan.value_or(1);
    if (!port.trunk_vlans) port.trunk_vlans = declared;
  }
}

}  // namespace trawl::ingest::frr
