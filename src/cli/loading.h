#pragma once

#include <atomic>

#include "cli/progress.h"
#include "cli/settings.h"
#include "engine/workspace.h"

/// What the commands that read a network share.
namespace trawl::cli {

using SnapshotRef = std::shared_ptr<const store::Snapshot>;

/// Shows the progress of reading a network's files while it lives.
class Loading {
 public:
  explicit Loading(const Settings& settings, const StopSignal* stop = nullptr);

  const ingest::Options& options() const { return options_; }

 private:
  std::atomic<double> done_ = 0;
  ingest::Options options_;
  Progress progress_;
};

/// Tells of input that was skipped or could not be read: the `most` gravest notes, then a count.
void print_notes(const ingest::Report& report, size_t most = SIZE_MAX);

/// Opens a network for queries, and tells of the gravest notes.
SnapshotRef open_snapshot(const engine::Origin& origin, const Settings& settings);

/// What the command line names, or else TRAWL_SNAPSHOT.
engine::Origin given_origin(const Settings& settings);

/// That of the store which holds the network, if any does.
engine::Workspace workspace_of(const engine::Origin& origin);

/// The folder of the store that is given. Throws an Error if there is none.
std::string needed_store(const Settings& settings);

/// Null if none is given.
SnapshotRef open_given_snapshot(const Settings& settings);

/// Throws an Error of kind kUsage if none is given.
SnapshotRef open_needed_snapshot(const Settings& settings);

/// With the tables of `--oui` read.
exec::RunOptions run_options(const Settings& settings);

}  // namespace trawl::cli
