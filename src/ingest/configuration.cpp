#include "ingest/configuration.h"

#include <algorithm>

#include "ingest/cisco/config.h"
#include "ingest/config/backup_header.h"
#include "ingest/config/cut_off.h"
#include "ingest/fortinet/config.h"
#include "ingest/frr/config.h"
#include "ingest/juniper/config.h"
#include "ingest/nokia/config.h"
#include "ingest/paloalto/config.h"

namespace trawl::ingest {
namespace {

struct Parser {
  std::string_view systems;
  void (*read)(std::string_view text, Reading& reading);
};

/// A fragment with no sign of its OS is most often in the style of IOS.
constexpr auto kParsers = std::to_array<Parser>({
    {"IOS|IOS_XE|IOS_XR|NXOS|ASA|ARISTA_EOS|UNKNOWN", cisco::read_config},
    {"JUNOS|SRX", juniper::read_config},
    {"CUMULUS|LINUX", frr::read_config},
    {"FORTINET", fortinet::read_config},
    {"PAN_OS", paloalto::read_config},
    {"NOKIA", nokia::read_config},
});

/// Whether the last line has no line end, and a value that could not be read.
bool stops_in_mid_value(const Capture& capture, std::span<const Note> notes) {
  if (notes.empty() || capture.text.ends_with('\n')) return false;
  const uint64_t last_line = capture.first_line + 1 + std::ranges::count(capture.text, '\n');
  return std::ranges::any_of(notes, [&](const Note& note) {
    return note.line == last_line && note.file == capture.file &&
           note.reason.starts_with("expected");
  });
}

ConfigEnd read(const Capture& capture, Scope scope, DeviceModel& model, std::vector<Note>& notes) {
  Problems problems(capture, notes);
  Reading reading{model, problems, scope};
  for (const Parser& parser : kParsers) {
    if (is_one_of(model.os, parser.systems)) parser.read(capture.text, reading);
  }
  const bool cut_off = reading.cut_off || capture.ends_at_pager ||
                       stops_in_mid_line(capture.text) || stops_in_mid_value(capture, notes);
  return cut_off ? ConfigEnd::kCutOff : ConfigEnd::kWhole;
}

}  // namespace

ConfigEnd read_configuration(const CapturedDevice& device, Scope scope, DeviceModel& model,
                             std::vector<Note>& notes) {
  for (const Capture& capture : device.captures) {
    if (&capture == &device.captures[*device.config] || !is_interfaces_file(capture)) continue;
    read(capture, scope, model, notes);
    // Source lines are those of one file.
    for (Interface& interface : model.interfaces) interface.lines.clear();
  }
  const Capture& config = device.captures[*device.config];
  if (scope == Scope::kEverything) read_backup_header(config.text, model);
  return read(config, scope, model, notes);
}

}  // namespace trawl::ingest
