#include "engine/update/update.h"

#include <fmt/core.h>

#include <algorithm>
#include <ranges>
#include <thread>

#include "base/decode_text.h"
#include "base/hash.h"
#include "cli/commands.h"
#include "cli/console.h"
#include "cli/loading.h"
#include "cli/signals.h"
#include "output/listing.h"

namespace trawl::cli {
namespace {

using state::UpdateStatus;

void list_updates(engine::Workspace& workspace, const Settings& settings) {
  output::Listing listing({{"id", TypeKind::kInteger},
                           {"user"},
                           {"created", TypeKind::kTimestamp},
                           {"status"},
                           {"selected", TypeKind::kInteger},
                           {"visited", TypeKind::kInteger},
                           {"changed", TypeKind::kInteger},
                           {"message"}});
  for (const UpdateStatus& update : state::Updates(workspace.database()).list()) {
    listing.add({update.id, update.owner, update.created / 1000, update.phase, update.selected,
                 update.visited, update.changed, update.message});
  }
  listing.print(settings.format, standard_output().destination());
}

UpdateStatus work_on(engine::Workspace& workspace, int64_t id) {
  const StopSignal& stop = defer_interruption();
  std::atomic<double> done = 0;
  const Progress progress("Updating", [&] { return done.load(); });
  return engine::continue_update(workspace, id, [&](const UpdateStatus& update, auto due) {
    done = static_cast<double>(update.visited) / static_cast<double>(update.selected);
    while (!stop.raised() && std::chrono::steady_clock::now() < due) {
      std::this_thread::sleep_until(
          std::min(due, std::chrono::steady_clock::now() + std::chrono::milliseconds(20)));
    }
    return !stop.raised();
  });
}

void finish(engine::Workspace& workspace, int64_t id) {
  const UpdateStatus update = work_on(workspace, id);
  const std::string tally =
      fmt::format("{} of {}", update.changed, count_of(update.selected, "selected record"));
  if (update.phase == "done") return print_remark("Changed " + tally);
  if (update.is_running()) {
    print_remark(
        fmt::format("Changed {} so far; `trawl update --resume` goes on from there", tally));
    end_as_interrupted();
  }
  throw Error(
      Error::Kind::kRun,
      fmt::format("{}; it had changed {}",
                  update.message.empty() ? "the update was aborted" : update.message, tally));
}

/// To run a command again after a crash is to go on with it: starting anew would increment some
/// records twice. The lock tells such an update from one that another process is still at.
void run_update(engine::Workspace& workspace, const engine::UpdateRequest& request,
                const Settings& settings) {
  const std::string json = request.to_json();
  const File lock = local_files().create(fmt::format(
      "{}-update-{:016x}", state::Database::path_in(workspace.store()), hash_bytes(json)));
  lock.lock();
  const std::unique_ptr<const File, void (*)(const File*)> remover(
      &lock, [](const File* file) { local_files().remove(file->path()); });
  for (const UpdateStatus& update : state::Updates(workspace.database()).list()) {
    if (!update.is_running() || !update.owner.empty() || update.request != json) continue;
    print_remark(fmt::format(
        "Going on with update {}, which asked for the same and was interrupted", update.id));
    return finish(workspace, update.id);
  }
  const SnapshotRef snapshot = open_needed_snapshot(settings);
  finish(workspace,
         engine::begin_update(workspace, request, {"", snapshot, workspace.dataset(snapshot)}).id);
}

}  // namespace

ExitStatus update_command(const Settings& settings) {
  engine::Workspace workspace(needed_store(settings));
  engine::UpdateRequest request = settings.update;
  if (request.sets.empty()) request.sets = engine::UpdateRequest().sets;
  if (!settings.lua_file.empty()) request.lua = decode_text(local_files().read(settings.lua_file));

  if (settings.list_updates) {
    list_updates(workspace, settings);
  } else if (const auto id = settings.update_to_abort) {
    if (!engine::abort_update(workspace, *id))
      throw Error(Error::Kind::kUsage, fmt::format("update {} is not running", *id));
  } else if (settings.dry_run) {
    const SnapshotRef snapshot = open_needed_snapshot(settings);
    engine::preview_update(workspace, request, {"", snapshot, workspace.dataset(snapshot)})
        .print(settings.format, standard_output().destination());
  } else if (settings.resume) {
    const std::vector<UpdateStatus> updates = state::Updates(workspace.database()).list();
    for (const UpdateStatus& update : std::views::reverse(updates)) {
      if (update.is_running()) finish(workspace, update.id);
    }
  } else {
    run_update(workspace, request, settings);
  }
  return kSuccess;
}

}  // namespace trawl::cli
