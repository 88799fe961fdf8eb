#include "ingest/config/backup_header.h"

#include <re2/re2.h>

#include "base/blanks.h"

namespace trawl::ingest {
namespace {

/// A text's opening comments and its first few statements.
std::string header_of(std::string_view config) {
  constexpr int kMostStatements = 12;
  std::string header;
  for (int statements = 0; !config.empty() && statements < kMostStatements;) {
    const std::string_view line = trim(take_line(config));
    if (line.size() < 2) continue;
    if (line.front() != '!' && line.front() != '#') ++statements;
    (header += line) += '\n';
  }
  return header;
}

std::string first_capture(std::string_view text, std::span<const RE2> forms) {
  std::string found;
  for (const RE2& form : forms) {
    if (RE2::PartialMatch(text, form, &found)) break;
  }
  return found;
}

}  // namespace

void read_backup_header(std::string_view config, DeviceModel& model) {
  static const std::array<RE2, 10> kVersions = {
      R"((?m)^!.*IOS(?: XR)? (?:\(tm\) .*)?Software.*, Version +([^\s,\[]+))",
      R"((?m)^! ?Image: Software: [^,\n]*, +(\d[^\s,\[]+))",
      R"((?m)^!.*IOS[ -]XE Software, Version +([^\s,]+))",
      R"((?m)^!! IOS XR Configuration (?:version = )?(\d\S*))",
      R"((?m)^!.*(?:Software image version: |, EOS-)(\d[^\s)]*))",
      R"((?m)^!.*(?:NXOS|system): +version (\d\S*))",
      R"((?m)^#.*(?:Junos: |JUNOS [^\[\n]*\[)(\d[^\s\]]*))",
      R"((?m)^#(?: TiMOS-\w-|config-version=\w+-)(\d[^\s-]*))",
      R"((?m)^(?:(?:set |frr )?version|ASA Version) (\d+\.[^\s;]*))",
      R"((?m)^! ?boot system \S*EOS(?:64)?-(\d\S*)\.swi)",
  };
  static const std::array<RE2, 4> kModels = {
      R"((?m)^! device: \S+ \(([^,\n]+), EOS-)",
      R"((?m)^[!#] ?Model: +(?:Arista )?(\S+))",
      R"((?m)^[!#] ?Chassis type: +(?:Nexus ?\d+ )?(\S+))",
      R"((?m)^#config-version=(\w+)-)",
  };
  const std::string header = header_of(config);
  model.os_version = first_capture(header, kVersions);
  model.model = first_capture(header, kModels);
  // IOS XE prints both 16.09.04 and 16.9.4.
  static const RE2 kPadding(R"((^|\.)0(\d))");
  if (model.os == "IOS_XE") RE2::GlobalReplace(&model.os_version, kPadding, R"(\1\2)");
}

bool has_capture_header(std::string_view config) {
  static const RE2 kSigns(
      R"((?m)^(?:Building configuration|Current configuration ?:|Using \d+ out of \d+ bytes|)"
      R"(boot-start-marker|!+ ?(?:IOS XR Configuration|Last configuration change|NVRAM config|)"
      R"(Command: show (?:run|start)|device: \S+ \(|RANCID-CONTENT-TYPE|Image: |Cisco IOS )))");
  return RE2::PartialMatch(header_of(config), kSigns);
}

}  // namespace trawl::ingest
