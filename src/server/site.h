#pragma once

#include "semantic/model.h"
#include "server/arrangement.h"
#include "server/change_watch.h"
#include "server/logins.h"
#include "server/metrics.h"
#include "server/networks.h"
#include "server/query_library.h"
#include "server/query_log.h"
#include "server/update_runner.h"

namespace trawl::server {

/// Where a server keeps what users change.
struct StateFile {
  std::string path;   ///< Empty if it is in memory.
  std::string store;  ///< The one that it belongs to, if any.
};

/// The file that the settings name, or else that of the first store.
StateFile choose_state_file(const Settings& settings, std::span<const Source> sources);

/// All that one server has, whatever protocol its callers speak. Each part is safe on any thread.
struct Site {
  Site(Settings chosen, const std::vector<Source>& sources, ingest::Options import);

  /// Counts and logs it.
  void record(const QueryRecord& query);

  /// The snapshot as somebody with those rights may see it.
  engine::Dataset dataset(const Snapshot& snapshot, const engine::Rights& rights);

  const Settings settings;
  const semantic::Model model;
  const StateFile state_file;
  StopSignal stopping;
  ingest::Options import_options;
  std::atomic<size_t> uploads = 0;  ///< Under way.

  Metrics metrics;
  QueryLog log;
  state::Database database;
  engine::Service service;
  Accounts accounts;
  Logins logins;
  Networks networks;
  QueryLibrary library;
  RowOrders orders;
  ChangeWatch changes;
  UpdateRunner updates;
  WorkerPool workers;
  /// For calls in logical SQL, which wait for their jobs and so would use up the workers.
  WorkerPool sql_runners{settings.service.long_queries_at_once, WorkerPool::Priority::kNormal};
  WorkerPool importer{1, WorkerPool::Priority::kLow};
};

}  // namespace trawl::server
