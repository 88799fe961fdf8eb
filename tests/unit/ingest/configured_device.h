#pragma once

#include <gmock/gmock.h>

#include <regex>

#include "device_text.h"
#include "support/scratch_folder.h"

namespace trawl::ingest {

/// A network of one device, `r1.cfg`, read as the given OS or else as the one detected.
class ConfiguredDevice {
 public:
  ConfiguredDevice(const std::string& os, std::string_view config) {
    folder_.write("r1.cfg", config);
    opened_ = open_snapshot(folder_.path(), {.os = os});
  }

  /// The values at a path within the device, joined by spaces, without their enums' names.
  std::string operator[](const std::string& path) const {
    static const std::regex kEnumName(R"(\b[A-Z][a-z]+[A-Z][A-Za-z]*\.|\bLayer\.)");
    std::string all;
    for (const std::string& text : texts_at(opened_, "devices." + path)) {
      (all += all.empty() ? "" : " ") += text;
    }
    return std::regex_replace(all, kEnumName, "");
  }

  /// Each as `line: reason`.
  std::vector<std::string> notes() const {
    std::vector<std::string> texts;
    texts.reserve(opened_.report.notes.size());
    for (const Note& note : opened_.report.notes) {
      texts.push_back(std::to_string(note.line) + ": " + note.reason);
    }
    return texts;
  }

 private:
  ScratchFolder folder_;
  Opened opened_;
};

inline const std::string kIpv4 = "interfaces.subinterfaces.ipv4.";
inline const std::string kRoutes = "networkInstances.afts.ipv4Unicast.ipEntries.";
inline const std::string kPeers = "networkInstances.protocols.bgp.neighbors.";
inline const std::string kAreas = "networkInstances.protocols.ospf.areas.";
inline const std::string kHeader = "aclEntries.headerMatches.";
inline const std::string kSwitched = "interfaces.ethernet.switchedVlan.";

}  // namespace trawl::ingest
