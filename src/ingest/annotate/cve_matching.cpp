#include "ingest/annotate/cve_matching.h"

#include <algorithm>
#include <array>

#include "ingest/capture/command.h"

namespace trawl::ingest {
namespace {

struct CpeName {
  std::string_view vendor;
  std::string_view product;
  std::string_view os;
};

constexpr std::string_view kEvolved = "junos_os_evolved";

constexpr auto kCpeNames = std::to_array<CpeName>({
    {"arista", "eos", "ARISTA_EOS"},
    {"cisco", "adaptive_security_appliance", "ASA"},
    {"cisco", "adaptive_security_appliance_software", "ASA"},
    {"cisco", "ios", "IOS"},
    {"cisco", "ios_xe", "IOS_XE"},
    {"cisco", "ios_xr", "IOS_XR"},
    {"cisco", "nx-os", "NXOS"},
    {"cumulusnetworks", "cumulus_linux", "CUMULUS"},
    {"nvidia", "cumulus_linux", "CUMULUS"},
    {"fortinet", "fortios", "FORTINET"},
    {"juniper", "junos", "JUNOS"},
    {"juniper", "junos", "SRX"},
    {"juniper", kEvolved, "JUNOS"},
    {"paloaltonetworks", "pan-os", "PAN_OS"},
});

Affected affected_if(bool condition) { return condition ? Affected::kYes : Affected::kNo; }

/// `inward` is how a version within the range compares with this bound.
Affected match_bound(const OsVersion& device, const std::optional<OsVersion>& bound, bool excluded,
                     std::partial_ordering inward) {
  if (!bound) return Affected::kCannotTell;
  // From 17.3 takes in all of 17.3.x, and before 17.3 none of it; up to 17.3 takes in all.
  if (bound->is_family() && bound->covers(device)) {
    const bool after_family = excluded && inward == std::partial_ordering::greater;
    return after_family ? Affected::kCannotTell : affected_if(!excluded);
  }
  const std::partial_ordering order = device <=> *bound;
  if (order == std::partial_ordering::unordered || (device.is_family() && device.covers(*bound))) {
    return Affected::kCannotTell;
  }
  return affected_if(order == 0 ? !excluded : order == inward);
}

Affected match_release(const OsVersion& device, const AffectedProduct& product,
                       std::string_view os) {
  const bool has_update = !product.update.empty() && product.update != "-";
  const bool is_junos = product.vendor == "juniper";
  const auto listed = OsVersion::parse(
      os, !has_update ? product.version : product.version + (is_junos ? "" : "-") + product.update);
  if (!listed) {
    // Whatever else it means, `12.2sx` is of 12.2.
    const std::string start =
        product.version.substr(0, product.version.find_first_not_of("0123456789."));
    const auto family = OsVersion::parse(os, start);
    return family && !family->covers(device) && !device.covers(*family) ? Affected::kNo
                                                                        : Affected::kCannotTell;
  }
  if (device.is_family() && device.covers(*listed)) return Affected::kCannotTell;
  // These vendors put what follows the number in the update field, where `*` is any.
  const bool has_updates = is_junos || os == "PAN_OS";
  if (has_updates && product.update.empty() && (listed->is_family() || !is_junos)) {
    return affected_if(listed->covers(device));
  }
  if (!has_updates && listed->is_family() && listed->covers(device)) return Affected::kCannotTell;
  return affected_if((device <=> *listed) == 0);
}

}  // namespace

std::vector<std::string_view> systems_of(const AffectedProduct& product) {
  std::vector<std::string_view> systems;
  for (const CpeName& name : kCpeNames) {
    if (name.vendor == product.vendor && name.product == product.product)
      systems.push_back(name.os);
  }
  return systems;
}

bool has_cpe_name(std::string_view os) {
  return std::ranges::count(kCpeNames, os, &CpeName::os) > 0;
}

Affected match_version(const AffectedProduct& product, std::string_view os,
                       std::string_view version) {
  const auto device = OsVersion::parse(os, version);
  if (device && lower_case(version).ends_with("-evo") != (product.product == kEvolved)) {
    return Affected::kNo;
  }
  const bool has_range = !product.from.empty() || !product.to.empty();
  if (product.negated || (product.version == "-" && !has_range)) return Affected::kCannotTell;
  if (product.version.empty() && !has_range) return Affected::kYes;
  if (!device) return Affected::kCannotTell;
  if (!has_range) return match_release(*device, product, os);
  const auto within = [&](const std::string& bound, bool excluded, std::partial_ordering inward) {
    return bound.empty() ? Affected::kYes
                         : match_bound(*device, OsVersion::parse(os, bound), excluded, inward);
  };
  return std::min(within(product.from, product.from_excluded, std::partial_ordering::greater),
                  within(product.to, product.to_excluded, std::partial_ordering::less));
}

}  // namespace trawl::ingest
