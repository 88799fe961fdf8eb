#include <fmt/core.h>

#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/signals.h"

namespace trawl::cli {

ExitStatus import_command(const Settings& settings) {
  if (!settings.origin.is_given()) {
    throw Error(Error::Kind::kUsage, "give a folder or file to import, or `--demo`");
  }
  const ingest::Imported imported =
      engine::import_snapshot(settings.origin, settings.store, settings.snapshot_name,
                              Loading(settings, &defer_interruption()).options());
  print_notes(imported.report);
  std::string systems;
  for (const auto& [os, devices] : imported.report.devices_by_os) {
    systems += fmt::format("{}{} {}", systems.empty() ? " (" : ", ", devices, os);
  }
  print_remark(
      fmt::format("Imported {}{} as {}@{}", count_of(imported.stored.summary.devices, "device"),
                  systems.empty() ? "" : systems + ")", settings.store, imported.stored.name));
  return kSuccess;
}

}  // namespace trawl::cli
