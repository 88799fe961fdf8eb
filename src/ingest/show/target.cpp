#include "ingest/show/target.h"

#include <algorithm>

#include "base/number_text.h"
#include "ingest/model/interface_name.h"
#include "ingest/show/values.h"

namespace trawl::ingest::show {
namespace {

/// Units and links between the parts of a Junos chassis.
bool is_internal(std::string_view name) {
  constexpr int64_t kFirstInternalUnit = 16384;
  const bool unit = !parent_name(name).empty();
  return is_among(name, "bme* jsrv* pfe-* pfh-* lc-* .local*") ||
         (unit && parse_integer(trailing_number(name)) >= kFirstInternalUnit);
}

}  // namespace

TableName split_table_name(std::string_view table) {
  const size_t number = table.rfind('.');
  const size_t family =
      number == table.npos || number == 0 ? table.npos : table.rfind('.', number - 1);
  if (family == table.npos) return {kDefaultVrf, table};
  const std::string_view instance = table.substr(0, family);
  if (instance == "bgp") return {kDefaultVrf, table};
  return {instance, table.substr(family + 1)};
}

std::optional<std::string_view> Target::vrf_name(const Row& row) const {
  std::string_view name = row["vrf"];
  if (name.empty() && !row.has("table") && !row.has("vrf_id")) return request.vrf;
  if (name.empty() && row.has("table")) name = split_table_name(row["table"]).instance;
  if (name.empty() && request.vrf.empty() && row.has("vrf_id") && row["vrf_id"] != "0") {
    const auto found = device.vrf_by_id.find(row["vrf_id"]);
    if (found != device.vrf_by_id.end()) return found->second;
    row.report("vrf_id", "is the number of a VRF whose name is not known; capture `show vrf` too");
    return std::nullopt;
  }
  if (name.empty()) name = request.vrf;
  if (name.starts_with("__") || name.starts_with("**")) return std::nullopt;
  const bool is_default =
      model.os == "JUNOS"
          ? name == "master"
          : name == "Default-IP-Routing-Table" || (name == "Default" && !model.vrfs.contains(name));
  return is_default ? kDefaultVrf : name;
}

Interface* Target::place_interface(const Row& row) {
  Interface* interface = interface_named(row["interface"]);
  const std::string_view vrf = interface == nullptr ? "" : vrf_name(row).value_or("");
  if (!vrf.empty() && vrf != kDefaultVrf && interface->vrf != vrf) {
    interface->vrf = vrf;
    model.vrf(vrf);
  }
  return interface;
}

Interface* Target::interface_named(std::string_view name) {
  if (name == last_name_) return last_interface_;
  last_name_ = name;
  // `Gig 0/1` is one name, but `Vlan10, Ethernet1` and `irb.10 [ae0.0]` go on to name another.
  std::string spelling(name.begin(),
                       std::ranges::find_if(name, [](char c) { return c == ',' || c == '['; }));
  std::erase(spelling, ' ');
  if (const size_t colon = spelling.rfind(':');
      colon != spelling.npos && parse_ip_address(spelling.substr(colon + 1))) {
    spelling.resize(colon);  // FRR's `swp1:192.0.2.1`
  }
  const bool hidden = name.empty() || (model.os == "JUNOS" && is_internal(name) &&
                                       model.interfaces.find(name) == nullptr);
  last_interface_ = hidden ? nullptr : &model.interfaces[spelling];
  return last_interface_;
}

}  // namespace trawl::ingest::show
