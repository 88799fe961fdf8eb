#include "ingest/records/model_records.h"

#include <fmt/core.h>

#include <set>

#include "ingest/capture/os_detection.h"
#include "ingest/model/interface_name.h"
#include "ingest/records/acl_records.h"
#include "ingest/records/instance_records.h"
#include "ingest/records/interface_records.h"
#include "ingest/records/switching_records.h"

namespace trawl::ingest {
namespace {

bool is_for_management(const Interface& interface) {
  const std::string name = interface_key(interface.name);
  const std::string_view start =
      std::string_view(name).substr(0, name.find_first_of("0123456789."));
  for (const std::string_view port : {"ma", "mg", "mgmt", "fxp", "me", "vme"}) {
    if (start == port) return true;
  }
  const std::string vrf = interface_key(interface.vrf);
  return vrf.starts_with("mgmt") || vrf.starts_with("management");
}

std::set<IpAddress> management_addresses(const Interfaces& interfaces) {
  std::set<IpAddress> addresses;
  for (const Interface& interface : interfaces) {
    if (interface.addresses.empty() || !is_for_management(interface)) continue;
    for (const IpSubnet& each : interface.addresses) addresses.insert(each.address);
  }
  return addresses;
}

Word platform_record(const DeviceModel& model, Arena& arena) {
  std::set<std::string> names;
  const auto part = [&](const DevicePart& each) {
    const std::string_view given = each.name.empty() ? "part" : std::string_view(each.name);
    std::string name = each.name;
    while (name.empty() || names.contains(name)) {
      name = fmt::format("{} #{}", name.empty() ? given : name, names.size() + 1);
    }
    return RecordBuilder("DevicePart", arena)
        .set_text("name", *names.insert(name).first)
        .set_known_text("partId", each.part_id)
        .set_known_text("serialNumber", each.serial_number)
        .set_constant("partType", each.type)
        .set_known_text("description", each.description)
        .set_known_text("versionId", each.version_id)
        .build();
  };
  return RecordBuilder("Platform", arena)
      .set_constant("deviceType", model.device_type)
      .set_constant("os", model.os)
      .set_constant("vendor", vendor_of(model.os))
      .set_known_text("model", model.model)
      .set_known_text("osVersion", model.os_version)
      .set_each("components", model.parts, part)
      .set_each("managementIps", management_addresses(model.interfaces),
                [&](const IpAddress& address) { return make_address(arena, address); })
      .build();
}

Word system_record(const DeviceModel& model, Arena& arena) {
  RecordBuilder system("System", arena);
  if (!model.hostname.empty()) {
    system.set_texts("hostNames", std::array{model.hostname});
    if (!model.domain.empty()) {
      system.set_texts("otherNames", std::array{model.hostname + '.' + model.domain});
    }
  }
  return system.set_number("uptimeSeconds", model.uptime_seconds)
      .set_number("uptime", model.uptime_seconds)
      .build();
}

}  // namespace

void set_model_fields(RecordBuilder& device, DeviceModel& model, uint32_t first_line,
                      Arena& arena) {
  device.set("platform", platform_record(model, arena))
      .set("system", system_record(model, arena))
      .set_list("vlans", declared_vlan_records(model, arena))
      .set_list("interfaces", interface_records(model, first_line, arena))
      .set_list("networkInstances", instance_records(model, first_line, arena))
      .set_each("aclEntries", model.acl_rules,
                [&](const AclRule& rule) { return acl_record(rule, first_line, arena); });
}

}  // namespace trawl::ingest
