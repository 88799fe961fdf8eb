#include "ingest/device_record.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/decode_text.h"
#include "ingest/capture/command.h"
#include "ingest/configuration.h"
#include "ingest/records/instance_records.h"
#include "ingest/records/model_records.h"
#include "ingest/show_output.h"
#include "pattern/config_tree.h"

namespace trawl::ingest {
namespace {

Word outputs_of(const CapturedDevice& device, Arena& arena) {
  std::vector<Word> commands;
  commands.reserve(device.captures.size());
  for (const Capture& capture : device.captures) {
    RecordBuilder command("Command", arena);
    command.set_constant("commandType", capture.type).set_text("response", capture.text);
    if (capture.type == kCustomCommand) command.set_text("commandText", capture.command);
    commands.push_back(command.build());
  }
  return RecordBuilder("Outputs", arena).set_list("commands", commands).build();
}

/// Throws an Error if the lines nest too deeply.
Word files_of(const Capture& config, std::string_view os, Arena& arena) {
  const pattern::ConfigStyle style = pattern::config_style(os);
  return RecordBuilder("Files", arena)
      .set("config", pattern::parse_config(style, config.text, arena, config.first_line))
      .set_text("configFile", decode_text(std::string(file_name(config.file))))
      .build();
}

DeviceModel blank_model(const CapturedDevice& device) {
  return {.os = device.os, .hostname = device.hostname};
}

/// A remark such as `% Network not in table` may also follow output that is good.
bool is_failure(const Capture& output) {
  constexpr int kOpeningLines = 3;
  const std::optional<BackupFailure> failure = backup_failure(output.text);
  if (!failure || failure->error != "UNKNOWN") return failure.has_value();
  std::string_view rest = output.text;
  for (int line = 0; line < kOpeningLines; ++line) take_line(rest = trim_start(rest));
  return backup_failure(output.text.substr(0, output.text.size() - rest.size())).has_value();
}

/// Whether every command's output is empty or an error message.
bool has_only_failures(const CapturedDevice& device) {
  return !device.captures.empty() && std::ranges::all_of(device.captures, is_failure);
}

/// Reads the configuration into the model and the record's `files`, and gives the
/// DeviceSnapshotInfo. What a cut-off backup does hold is kept.
Word add_config(const CapturedDevice& device, DeviceModel& model, RecordBuilder& record,
                Arena& arena, std::vector<Note>& notes) {
  RecordBuilder info("DeviceSnapshotInfo", arena);
  if (!device.config && !has_only_failures(device)) {
    return info.set_constant("result", "completed").build();
  }
  const Capture& config = device.captures[device.config.value_or(0)];
  const auto failed = [&](std::string_view stage, std::string_view error, std::string_view reason) {
    notes.push_back({.file = config.file,
                     .line = config.first_line,
                     .kind = Note::Kind::kFailed,
                     .reason = fmt::format("{} failed: {}", device.name, reason)});
    return info.set_alternative("result", stage, error).build();
  };
  if (const auto failure = device.config ? config.failure : backup_failure(config.text)) {
    return failed("collectionFailed", failure->error, failure->reason);
  }
  try {
    record.set("files", files_of(config, device.os, arena));
    if (read_configuration(device, Scope::kEverything, model, notes) == ConfigEnd::kCutOff) {
      return failed("collectionFailed", "FILE_TRANSFER_FAILED",
                    "the backup is cut off before its end");
    }
  } catch (const Error& error) {
    return failed("processingFailed", "PARSER_EXCEPTION", error.what());
  }
  return info.set_constant("result", "completed").build();
}

/// Configured routes are not mixed with captured ones, which are those that were installed.
void note_unused_routes(const DeviceModel& model, const Capture& config, std::vector<Note>& notes) {
  if (!has_captured_routes(model, false)) return;
  for (const auto& [name, vrf] : model.vrfs) {
    if (!vrf.static_routes.is_known(false) || vrf.routes.is_known(false)) continue;
    notes.push_back({.file = config.file,
                     .reason = fmt::format("VRF {} has static routes, but no routes are listed for "
                                           "it: its table was not captured with the others",
                                           name)});
  }
}

}  // namespace

std::unique_ptr<Sketch> sketch_device(const CapturedDevice& device) {
  auto sketch = std::make_unique<Sketch>(Sketch{.model = blank_model(device)});
  auto& [model, notes, is_whole] = *sketch;
  try {
    if (device.config && !device.captures[*device.config].failure) {
      read_configuration(device, Scope::kTopology, model, notes);
    }
  } catch (const Error&) {
    model = blank_model(device);
  }
  is_whole = read_show_output(device, Scope::kTopology, model, notes) && !device.config;
  return sketch;
}

Word build_device_record(const CapturedDevice& device, std::unique_ptr<Sketch> whole,
                         const Topology& topology, size_t index, Arena& arena,
                         std::vector<Note>& notes) {
  RecordBuilder record("Device", arena);
  DeviceModel model = whole ? std::move(whole->model) : blank_model(device);
  record.set("snapshotInfo", add_config(device, model, record, arena, notes));
  if (whole) {
    notes.insert(notes.end(), whole->notes.begin(), whole->notes.end());
  } else {
    read_show_output(device, Scope::kEverything, model, notes);
  }
  topology.connect(index, model);
  const Capture* config = device.config ? &device.captures[*device.config] : nullptr;
  if (config != nullptr) note_unused_routes(model, *config, notes);
  set_model_fields(record, model, config != nullptr ? config->first_line : 0, arena);
  return record.set_text("name", device.name).set("outputs", outputs_of(device, arena)).build();
}

}  // namespace trawl::ingest
