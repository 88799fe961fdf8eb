#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "store/snapshot.h"

namespace trawl::store {

/// The secondary indexes of a store, each named by a path such as `devices.interfaces.mtu`. Several
/// processes may use and change them at once. Failures are Errors of kind kInput.
///
/// An index is a folder, with a file for each snapshot that it has been built for. A snapshot that
/// has none is scanned, so a build that is cut short loses nothing but speed.
class Indexes {
 public:
  explicit Indexes(const std::string& store, const FileSystem& files = local_files());

  /// In order.
  std::vector<std::string> paths() const;

  /// Adds an index, and builds it for no snapshot.
  void declare(const std::string& path) const;

  /// Builds an index that has been declared, or builds it anew. Does nothing if the snapshot has no
  /// such column.
  void build(const std::string& path, const Snapshot& snapshot) const;

  /// Returns whether it was there.
  bool drop(const std::string& path) const;

  /// The size of its file; nothing if it has not been built for this snapshot.
  std::optional<uint64_t> bytes(const std::string& path, const Snapshot& snapshot) const;

  /// The snapshot, with View::find_rows answered from its files. Each is opened when first used.
  std::shared_ptr<const View> attach(const std::shared_ptr<const Snapshot>& snapshot) const;

 private:
  class IndexedView;

  std::string file_of(const std::string& path, const Snapshot& snapshot) const;

  std::string store_;
  std::string folder_;
  const FileSystem& files_;
};

}  // namespace trawl::store
