#include "ingest/capture/captured_device.h"

#include <fmt/core.h>

#include "base/decode_text.h"
#include "ingest/capture/command.h"
#include "ingest/capture/os_detection.h"

namespace trawl::ingest {
namespace {

/// How well a capture serves as the configuration; 0 if not at all.
int config_rank(const Capture& capture) {
  if (capture.is_good_config()) return is_interfaces_file(capture) ? 2 : 3;
  if (capture.failure) return 1;
  // Such as `show_run_final.txt`. Of a prompt's command, we know that it showed only a part.
  const bool misnamed = capture.host.empty() && may_show_config(capture.command) &&
                        capture.text.find("\ninterface") != std::string::npos &&
                        !configured_hostname(capture.text).empty();
  return misnamed || shows_startup_config(capture.command) ? 2 : 0;
}

/// Of equals the last wins: in a log, or among dated files, that is the newest.
std::optional<size_t> choose_config(const std::vector<Capture>& captures) {
  std::optional<size_t> chosen;
  int best = 1;
  for (size_t i = 0; i < captures.size(); ++i) {
    if (const int rank = config_rank(captures[i]); rank >= best) {
      best = rank;
      chosen = i;
    }
  }
  return chosen;
}

/// Leaves the chosen configuration as the only capture of the type CONFIG.
void demote_other_configs(CapturedDevice& device, std::vector<Note>& notes) {
  const Capture& chosen = device.captures[*device.config];
  for (Capture& other : device.captures) {
    if (&other == &chosen || other.type != kConfigCommand) continue;
    if (other.is_good_config() && other.text != chosen.text && !is_interfaces_file(other)) {
      notes.push_back({.file = other.file,
                       .line = other.first_line,
                       .reason = fmt::format("{} has a later configuration in {}, so this one is "
                                             "kept only as command output",
                                             device.name, chosen.file)});
    }
    other.type = kCustomCommand;
    if (other.command.empty()) other.command = decode_text(std::string(file_name(other.file)));
  }
}

}  // namespace

bool is_interfaces_file(const Capture& capture) {
  return stem_of(capture.file).ends_with("interfaces") &&
         (capture.text.starts_with("iface ") || capture.text.find("\niface ") != std::string::npos);
}

CapturedDevice assemble_device(std::string name, std::vector<Capture> captures, std::string_view os,
                               std::vector<Note>& notes) {
  CapturedDevice device{.name = std::move(name), .os = os, .captures = std::move(captures)};
  device.config = choose_config(device.captures);
  std::string_view config;
  if (device.config) {
    demote_other_configs(device, notes);
    config = device.captures[*device.config].text;
    device.hostname = configured_hostname(config);
  }
  std::string version;
  for (const Capture& capture : device.captures) {
    if (capture.type == kVersionCommand) (version += capture.text) += '\n';
    if (device.hostname.empty()) device.hostname = capture.host;
  }
  if (os.empty()) device.os = detect_os(version, config);
  return device;
}

}  // namespace trawl::ingest
