#pragma once

#include <map>
#include <mutex>
#include <vector>

#include "engine/dataset.h"
#include "engine/snapshots.h"
#include "server/published.h"
#include "server/store_data.h"
#include "state/database.h"

namespace trawl::server {

/// A snapshot as the API knows it.
class Snapshot {
 public:
  std::string id;  ///< The same after a restart, and never given to another.
  std::string network_id;
  std::string note;
  store::StoredSnapshot stored;
  int64_t created = 0;  ///< In milliseconds; later than that of every snapshot before it.

  /// Without `opened`, it is opened from its store when it is first needed.
  Snapshot(std::shared_ptr<StoreData> data, std::shared_ptr<const store::Snapshot> opened)
      : data_(std::move(data)), opened_(std::move(opened)) {}

  /// As it was imported.
  std::shared_ptr<const store::Snapshot> open() const;

  /// With all that lies on top of it, and nothing hidden.
  engine::Dataset whole() const;

  StoreData& data() const { return *data_; }

 private:
  std::shared_ptr<StoreData> data_;
  mutable std::recursive_mutex mutex_;
  mutable std::shared_ptr<const store::Snapshot> opened_;
  mutable engine::Dataset whole_;
  mutable uint64_t generation_ = 0;  ///< That of the store's data when `whole_` was made.
};

using SnapshotRef = std::shared_ptr<const Snapshot>;

struct Network {
  std::string id;
  std::string name;
  std::string store;  ///< Its folder; empty if it is not a store.
  int64_t created = 0;
  std::vector<SnapshotRef> snapshots;  ///< Oldest first.
  std::shared_ptr<StoreData> data;

  /// Throws a Rejection if there is none.
  const SnapshotRef& latest() const;
};

/// Every network, at one moment.
struct Atlas {
  std::vector<Network> networks;
  std::map<std::string, SnapshotRef, std::less<>> snapshots;  ///< By id.

  // Each throws a Rejection if there is none.
  const Network& network(std::string_view id) const;
  const SnapshotRef& snapshot(std::string_view id) const;
  /// One of that network; its latest if `id` is empty.
  const SnapshotRef& snapshot(std::string_view network_id, std::string_view id) const;
};

/// Where a network comes from.
struct Source {
  std::string name;
  std::string path;                              ///< Absolute; for the demo, its name.
  std::shared_ptr<const store::Snapshot> fixed;  ///< Null for a store.
};

/// Whether `location` is a store, or may become one: an empty folder, or one that is not there yet.
bool can_be_store(const std::string& location);

/// Creates a store's folder if need be, and imports anything else into memory.
Source open_source(const engine::Origin& origin, const ingest::Options& options);

/// The networks that a server offers. Safe on any thread.
class Networks {
 public:
  /// `home` is the store that the database lies in, if it does.
  Networks(std::vector<Source> sources, state::Database& database, std::string home);

  /// From memory.
  std::shared_ptr<const Atlas> atlas() const { return atlas_.get(); }

  /// Takes in snapshots that have come or gone, and changes to what lies on top of them. If a store
  /// cannot be read, the others are still taken in before this throws.
  void refresh();

  /// Takes in a snapshot that has just been imported, with a note.
  SnapshotRef adopt(const Network& network, const store::StoredSnapshot& stored,
                    const std::string& note);

 private:
  std::string key_of(const Source& source) const;
  std::vector<SnapshotRef> list(const Source& source, const Network& network, const Atlas& before);

  const std::vector<Source> sources_;
  state::Database& database_;
  const std::string home_;
  std::recursive_mutex mutex_;
  /// For each source, the files that its snapshots were last read from.
  std::vector<std::optional<std::vector<std::string>>> files_;
  Published<Atlas> atlas_;
};

}  // namespace trawl::server
