#pragma once

#include "ingest/options.h"
#include "ingest/report.h"
#include "store/store.h"

/// The ways to a snapshot (docs/snapshots.md). Input that cannot be read is an Error of kind
/// kInput.
namespace trawl::ingest {

struct Opened {
  std::shared_ptr<const store::Snapshot> snapshot;
  Report report;  ///< Empty for a store.
};

/// Opens `PATH[@NAME]`: a store, a JSON snapshot folder, a folder of device files, one device
/// file, an archive or a git revision. Anything but a store is imported into memory.
Opened open_snapshot(const std::string& location, const Options& options = {});

/// The folder of the store that `PATH[@NAME]` is in; empty if it is anything else.
std::string store_of(const std::string& location);

/// The built-in demo network.
Opened open_demo(const Options& options = {});

/// A snapshot in memory, from the texts of `devices.jsonl` and `network.json`. Uses one thread.
Opened open_json(std::string_view devices, std::string_view network = "{}");

struct Imported {
  store::StoredSnapshot stored;
  Report report;
};

/// Adds any of those but a store to the store in the folder `into`, and builds that store's indexes
/// for it. See Store::add for `name`.
Imported import_snapshot(const std::string& source, const std::string& into,
                         const std::string& name, const Options& options = {});

/// The same for the demo network.
Imported import_demo(const std::string& into, const std::string& name, const Options& options = {});

}  // namespace trawl::ingest
