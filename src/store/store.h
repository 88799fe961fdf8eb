#pragma once

#include <functional>
#include <string>
#include <vector>

#include "store/snapshot.h"

namespace trawl::store {

struct StoredSnapshot {
  std::string name;
  SnapshotSummary summary;
};

/// A folder of named snapshots, which several processes may read and add to at once.
///
/// Failures are Errors of kind kInput, or kUsage for a name that cannot be used.
class Store {
 public:
  explicit Store(std::string folder, const FileSystem& files = local_files())
      : folder_(std::move(folder)), files_(files) {}

  /// Whether the folder is there and holds a snapshot.
  bool exists() const;

  /// Oldest first.
  std::vector<StoredSnapshot> list() const;

  /// The snapshot with that name or id; the newest if `name` is empty.
  std::shared_ptr<const Snapshot> open(std::string_view name = {}) const;

  /// Fills `output` with a snapshot. `scratch` is an empty file on the same disk.
  using Write = std::function<void(const File& output, const File& scratch)>;

  /// Adds the newest snapshot, creating the folder if need be. It is named after its id if `name`
  /// is empty. A name that other content has is refused. On failure the store is as it was.
  StoredSnapshot add(const std::string& name, const Write& write) const;

  /// Adds the newest snapshot of a scratch store on the same disk, by moving its file. Imports can
  /// thus run side by side, and still be added in a set order. On failure the file may be gone.
  StoredSnapshot take(const Store& scratch) const;

 private:
  std::string folder_;
  const FileSystem& files_;
};

}  // namespace trawl::store
