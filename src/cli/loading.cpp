#include "cli/loading.h"

#include <fmt/core.h>

#include <algorithm>

#include "builtins/oui_table.h"
#include "cli/console.h"

namespace trawl::cli {

Loading::Loading(const Settings& settings, const StopSignal* stop)
    : options_{.threads = static_cast<unsigned>(settings.run.threads),
               .os = settings.os,
               .inventory = settings.inventory,
               .cves = settings.cve_files,
               .stop = stop},
      progress_("Reading", [this] { return done_.load(); }) {
  options_.progress = [this](const ingest::Progress& now) {
    done_ = static_cast<double>(now.bytes_read) /
            static_cast<double>(std::max<uint64_t>(now.bytes_in_all, 1));
  };
}

void print_notes(const ingest::Report& report, size_t most) {
  std::vector<ingest::Note> notes = report.notes;
  std::ranges::sort(notes, [](const ingest::Note& a, const ingest::Note& b) {
    return a.kind != b.kind ? a.kind > b.kind : a < b;
  });
  for (const ingest::Note& note : std::span(notes).first(std::min(most, notes.size()))) {
    note.kind == ingest::Note::Kind::kSkipped ? print_remark("skipped: " + to_string(note))
                                              : print_warning(to_string(note));
  }
  if (notes.size() > most) {
    print_remark(fmt::format("and {} more; `trawl import` lists them all", notes.size() - most));
  }
}

SnapshotRef open_snapshot(const engine::Origin& origin, const Settings& settings) {
  constexpr size_t kMostNotes = 10;
  const ingest::Opened opened = engine::open_snapshot(origin, Loading(settings).options());
  print_notes(opened.report, kMostNotes);
  return opened.snapshot;
}

engine::Origin given_origin(const Settings& settings) {
  return settings.origin.is_given() ? settings.origin : engine::Origin{settings.default_snapshot};
}

engine::Workspace workspace_of(const engine::Origin& origin) {
  return engine::Workspace(origin.demo ? "" : ingest::store_of(origin.location));
}

std::string needed_store(const Settings& settings) {
  const std::string location = given_origin(settings).location;
  if (location.empty()) throw Error(Error::Kind::kUsage, "give a store: `--snapshot STORE`");
  std::string store = ingest::store_of(location);
  if (store.empty())
    throw Error(Error::Kind::kInput, location + " is not a store; `trawl import` makes one");
  return store;
}

SnapshotRef open_given_snapshot(const Settings& settings) {
  const engine::Origin origin = given_origin(settings);
  return origin.is_given() ? open_snapshot(origin, settings) : nullptr;
}

SnapshotRef open_needed_snapshot(const Settings& settings) {
  if (auto snapshot = open_given_snapshot(settings)) return snapshot;
  throw Error(Error::Kind::kUsage,
              "no snapshot is given; pass `--snapshot PATH`, or try it with `--demo`");
}

exec::RunOptions run_options(const Settings& settings) {
  static builtins::OuiTable oui;
  exec::RunOptions options = settings.run;
  for (const std::string& path : settings.oui_files) {
    oui.add_registry(path, local_files().read(path));
    options.oui = &oui;
  }
  return options;
}

}  // namespace trawl::cli
