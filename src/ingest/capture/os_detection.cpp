#include "ingest/capture/os_detection.h"

#include <fmt/core.h>
#include <re2/set.h>

#include <algorithm>
#include <array>
#include <span>

#include "base/error.h"
#include "ingest/capture/command.h"
#include "value/catalog.h"

namespace trawl::ingest {
namespace {

struct Clue {
  std::string_view os;
  std::string_view pattern;
};

// In each table the first clue that is found wins.

/// How systems announce themselves, in `show version` or in the comments that head a backup.
constexpr auto kAnnouncements = std::to_array<Clue>({
    {"IOS_XR", R"(IOS[ -]XR (?:Software|Configuration)|RANCID-CONTENT-TYPE: (?:cisco-xr|ios-?xr))"},
    {"NXOS", R"(Nexus Operating System|"nxos_ver_str"|RANCID-CONTENT-TYPE: cisco-nx)"},
    {"ASA", R"(Adaptive Security Appliance Software)"},
    {"IOS_XE", R"(IOS[ -]XE Software|_IOSD-|CAT\w+_IOSXE)"},
    {"IOS", R"(Cisco IOS Software|Cisco Internetwork Operating System)"},
    {"ARISTA_EOS", R"(, EOS-\d|Software image version:|"internalBuildId"|CONTENT-TYPE: arista)"},
    {"JUNOS", R"(Junos: \d|JUNOS .*\[|"software-information"|CONTENT-TYPE: (?:juniper|junos))"},
    {"CUMULUS", R"(Cumulus (?:Linux|VX)|FRRouting \S+\+cl)"},
    {"LINUX", R"(FRRouting \d)"},
    {"FORTINET", R"(config-version=F|Version: Forti)"},
    {"PAN_OS", R"(sw-version: \d|RANCID-CONTENT-TYPE: paloalto)"},
    {"F5", R"(TMSH-VERSION:|Product +BIG-IP)"},
    {"NOKIA", R"(TiMOS-)"},
});

/// How lines of their configurations start.
constexpr auto kConfigLines = std::to_array<Clue>({
    {"ASA", R"((?:ASA|PIX) Version \d| nameif \S)"},
    {"FORTINET", R"(config (?:system|firewall|router) \w)"},
    {"PAN_OS", R"(set (?:deviceconfig|mgt-config|rulebase) |\s*(?:deviceconfig|mgt-config) \{)"},
    {"F5", R"((?:ltm (?:virtual|pool|node)|net (?:self|vlan)|sys global-settings) .*\{)"},
    {"NOKIA", R"(/?configure (?:\{|system |router |port )|echo "System Configuration")"},
    {"CUMULUS", R"(frr version \S+\+cl|(?:auto|iface) swp\d|nv set |- set: *$|net add )"},
    {"LINUX", R"(frr (?:version|defaults) |iface \S+ inet)"},
    // VyOS and EdgeOS only look like Junos.
    {"UNKNOWN", R"((?:set interfaces|   ) (?:ethernet eth\d|loopback lo\b))"},
    {"JUNOS", R"((?:system|interfaces|protocols|routing-options|groups) \{|version \d\S*;)"},
    {"JUNOS", R"(set (?:version \d|system host-name |routing-options |interfaces \S+ unit ))"},
    {"NXOS", R"(version \d+\.\d+\(\d.*Bios|vdc \S+ id \d|boot (?:nxos|kickstart) |feature \w)"},
    {"ARISTA_EOS", R"(transceiver qsfp default-mode|service routing protocols model |no aaa root)"},
    {"ARISTA_EOS", R"(management api |vrf instance |daemon TerminAttr|.*boot system .*\.swi)"},
    {"IOS_XR",
     R"(interface (?:MgmtEth|Bundle-Ether)\d|end-policy|(?:interface \S+)? ipv4 address \d)"},
    {"IOS_XE", R"(version (?:1[6-9]|2\d)\.\d+ *$|platform (?:qfp|punt-keepalive) )"},
    {"IOS", R"(version 1[0-5]\.\d+ *$|boot-start-marker|Current configuration : \d)"},
    {"NXOS", R"(version \d+\.\d+\(\d|vrf context |interface mgmt0|switchname )"},
    {"ARISTA_EOS", R"(interface Management1 *$)"},
    {"IOS", R"(service timestamps |line (?:con 0|vty \d)|interface (?:Gigabit|Fast)Ethernet\d)"},
});

constexpr auto kVendors = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"ACOS", "A10"},
    {"ASA", "CISCO"},
    {"FXOS", "CISCO"},
    {"IOS", "CISCO"},
    {"JUNOS", "JUNIPER"},
    {"LINUX", "LINUX_GENERIC"},
    {"NETSCALER", "CITRIX"},
    {"NXOS", "CISCO"},
    {"PAN_OS", "PALO_ALTO_NETWORKS"},
    {"SRX", "JUNIPER"},
});

/// Looks for all the clues of some tables in one pass over a text.
class ClueFinder {
 public:
  /// A clue counts only where `before` precedes it.
  struct Table {
    std::string_view before;
    std::span<const Clue> clues;
  };

  ClueFinder(std::initializer_list<Table> tables) {
    for (const Table& table : tables) {
      for (const Clue& clue : table.clues) {
        const std::string pattern = fmt::format("(?m){}(?:{})", table.before, clue.pattern);
        expect(patterns_.Add(pattern, nullptr) >= 0, "a valid pattern for each clue");
        systems_.push_back(clue.os);
      }
    }
    expect(patterns_.Compile(), "the clues to compile");
  }

  std::string_view find(std::string_view text) const {
    std::vector<int> found;
    return patterns_.Match(text, &found) ? systems_[std::ranges::min(found)] : kUnknownOs;
  }

 private:
  RE2::Set patterns_{RE2::Latin1, RE2::UNANCHORED};
  std::vector<std::string_view> systems_;
};

std::string bare_name(std::string_view name) {
  std::string bare = lower_case(name);
  std::erase_if(bare, [](char c) { return c == '-' || c == '_' || c == ' '; });
  return bare;
}

}  // namespace

std::string_view detect_os(std::string_view version_output, std::string_view config) {
  if (!version_output.empty()) {
    static const ClueFinder kInVersion{{"", kAnnouncements}};
    if (const std::string_view os = kInVersion.find(version_output); os != kUnknownOs) return os;
  }
  static const ClueFinder kInConfig{{"^[!#:].*", kAnnouncements}, {"^", kConfigLines}};
  return kInConfig.find(config);
}

std::string_view vendor_of(std::string_view os) {
  for (const auto& [start, vendor] : kVendors) {
    if (os.starts_with(start)) return vendor;
  }
  // Most systems are named after their vendor.
  for (const Field& vendor : data_model().find_type("Vendor")->fields) {
    if (os.starts_with(vendor.name)) return vendor.name;
  }
  return "UNKNOWN";
}

std::string_view os_named(std::string_view name) {
  const std::string wanted = bare_name(name);
  for (const Field& os : data_model().find_type("OS")->fields) {
    if (bare_name(os.name) == wanted || bare_name(os.name) == "arista" + wanted) return os.name;
  }
  throw Error(Error::Kind::kUsage,
              fmt::format("there is no OS named {}; try IOS, IOS_XE, IOS_XR, NXOS, ARISTA_EOS, "
                          "JUNOS or another constant of the enum OS",
                          name));
}

}  // namespace trawl::ingest
