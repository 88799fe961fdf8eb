#include "ingest/device_record.h"

#include <fmt/core.h>

#include "base/decode_text.h"
#include "ingest/capture/command.h"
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

/// Sets the device's `files`, and `result` if that fails.
void add_config(const CapturedDevice& device, RecordBuilder& record, RecordBuilder& info,
                Arena& arena, std::vector<Note>& notes) {
  const Capture& config = device.captures[*device.config];
  const auto report = [&](std::string_view reason) {
    notes.push_back({.file = config.file,
                     .line = config.first_line,
                     .kind = Note::Kind::kFailed,
                     .reason = fmt::format("{} failed: {}", device.name, reason)});
  };
  if (config.failure) {
    info.set_alternative("result", "collectionFailed", config.failure->error);
    return report(config.failure->reason);
  }
  try {
    record.set("files", files_of(config, device.os, arena));
  } catch (const Error& error) {
    info.set_alternative("result", "processingFailed", "PARSER_EXCEPTION");
    report(error.what());
  }
}

}  // namespace

Word build_device_record(const CapturedDevice& device, Arena& arena, std::vector<Note>& notes) {
  RecordBuilder record("Device", arena);
  RecordBuilder info("DeviceSnapshotInfo", arena);
  info.set_constant("result", "completed");
  if (device.config) add_config(device, record, info, arena, notes);

  DeviceModel model{.os = device.os, .hostname = device.hostname};
  read_show_output(device, Scope::kEverything, model, notes);
  const uint32_t first_line = device.config ? device.captures[*device.config].first_line : 0;
  set_model_fields(record, model, first_line, arena);
  return record.set_text("name", device.name)
      .set("snapshotInfo", info.build())
      .set("outputs", outputs_of(device, arena))
      .build();
}

}  // namespace trawl::ingest
