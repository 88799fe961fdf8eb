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

DeviceFacts::Failure past_limit(const Error& error) {
  return {"processingFailed", "PARSER_EXCEPTION", error.what()};
}

/// What a cut-off backup does hold is kept.
std::optional<DeviceFacts::Failure> read_config(const CapturedDevice& device, Scope scope,
                                                DeviceFacts& facts) {
  if (!device.config && !has_only_failures(device)) return std::nullopt;
  const Capture& config = device.captures[device.config.value_or(0)];
  if (const auto failure = device.config ? config.failure : backup_failure(config.text)) {
    return {{"collectionFailed", failure->error, std::string(failure->reason)}};
  }
  try {
    if (read_configuration(device, scope, facts.model, facts.notes) == ConfigEnd::kWhole) {
      return std::nullopt;
    }
    return {{"collectionFailed", "FILE_TRANSFER_FAILED", "the backup is cut off before its end"}};
  } catch (const Error& error) {
    return past_limit(error);
  }
}

Word snapshot_info(const CapturedDevice& device, const std::optional<DeviceFacts::Failure>& failure,
                   Arena& arena, std::vector<Note>& notes) {
  RecordBuilder info("DeviceSnapshotInfo", arena);
  if (!failure) return info.set_constant("result", "completed").build();
  const Capture& config = device.captures[device.config.value_or(0)];
  notes.push_back({.file = config.file,
                   .line = config.first_line,
                   .kind = Note::Kind::kFailed,
                   .reason = fmt::format("{} failed: {}", device.name, failure->reason)});
  return info.set_alternative("result", failure->stage, failure->error).build();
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

DeviceFacts read_device(const CapturedDevice& device, Scope scope) {
  DeviceFacts facts{.model = {.os = device.os, .hostname = device.hostname}};
  facts.failure = read_config(device, scope, facts);
  read_show_output(device, scope, facts.model, facts.notes);
  return facts;
}

Word build_device_record(const CapturedDevice& device, DeviceFacts facts, Arena& arena,
                         std::vector<Note>& notes) {
  RecordBuilder record("Device", arena);
  std::ranges::move(facts.notes, std::back_inserter(notes));
  const Capture* config = device.config ? &device.captures[*device.config] : nullptr;
  if (config != nullptr) note_unused_routes(facts.model, *config, notes);
  try {
    if (config != nullptr && !config->failure) {
      record.set("files", files_of(*config, device.os, arena));
    }
  } catch (const Error& error) {
    facts.failure = past_limit(error);
  }
  set_model_fields(record, facts.model, config != nullptr ? config->first_line : 0, arena);
  return record.set_text("name", device.name)
      .set("snapshotInfo", snapshot_info(device, facts.failure, arena, notes))
      .set("outputs", outputs_of(device, arena))
      .build();
}

}  // namespace trawl::ingest
