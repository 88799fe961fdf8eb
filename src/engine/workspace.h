#pragma once

#include <map>
#include <mutex>

#include "engine/query.h"
#include "engine/sets/loaded_set.h"
#include "store/snapshot.h"

namespace trawl::engine {

/// What a store holds beside its snapshots: indexes, notes on devices, and users' tables. Each call
/// sees them as they are now, and reads again only what has changed. Safe on any thread.
class Workspace {
 public:
  /// `store` is a folder; empty for a network that is in no store, and has none of those.
  explicit Workspace(std::string store = "") : store_(std::move(store)) {}

  const std::string& store() const { return store_; }

  /// Query::prepare and Query::lint, with this store's indexes and tables.
  Query prepare(QueryText text, QueryOptions options);
  Query lint(QueryText text, QueryOptions options);

  /// With every table. Null if that is the plain data model.
  std::shared_ptr<const Catalog> catalog();

  /// A snapshot of the store with all that lies on top of it. Queries for it are to be compiled
  /// with its own catalog.
  Dataset dataset(const std::shared_ptr<const store::Snapshot>& snapshot);

  /// The same for one query that `prepare` gave, with only what that reads. Throws an Error if the
  /// tables have changed since.
  Dataset dataset(const std::shared_ptr<const store::Snapshot>& snapshot, const Query& query);

  /// Differs from its last value if `dataset` would.
  std::string version();

  bool has_state() const;

  /// The store's state file, created if need be. Throws an Error of kind kUsage without a store.
  state::Database& database();

  std::shared_ptr<const TableSchema> schema_of(const state::Set& table);

 private:
  Query compile(QueryText text, QueryOptions options, Query (*how)(QueryText, const QueryOptions&));
  std::shared_ptr<const Catalog> index_catalog(
      std::chrono::milliseconds oldest = std::chrono::milliseconds(100));
  std::shared_ptr<const View> with_indexes(const std::shared_ptr<const store::Snapshot>& snapshot);
  std::shared_ptr<const Catalog> catalog_with(const std::vector<state::Set>& sets);
  std::shared_ptr<const LoadedSet> load(const state::Records& records, const state::Set& set,
                                        SetVersion version);
  Dataset assemble(const std::shared_ptr<const store::Snapshot>& snapshot, const SetsRead& wanted);

  const std::string store_;
  std::recursive_mutex mutex_;
  std::unique_ptr<state::Database> database_;
  std::shared_ptr<const Catalog> index_catalog_;  ///< Without tables.
  std::optional<std::chrono::steady_clock::time_point> indexes_listed_;
  std::pair<const store::Snapshot*, std::shared_ptr<const View>> indexed_;
  std::shared_ptr<const Catalog> catalog_;  ///< The last one made, so that its types stay the same.
  std::map<std::string, std::pair<std::string, std::shared_ptr<const TableSchema>>>
      schemas_;  ///< With their texts.
  std::map<std::string, std::shared_ptr<const LoadedSet>> loaded_;
};

/// Throws an Error of kind kRun if the query was compiled for other tables than the dataset has.
void require_same_tables(const Query& query, const Dataset& data);

/// Milliseconds since 1970, as the state file counts time.
int64_t now_in_milliseconds();

}  // namespace trawl::engine
