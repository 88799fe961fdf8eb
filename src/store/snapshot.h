#pragma once

#include <memory>
#include <string>

#include "base/file_system.h"
#include "value/time.h"
#include "value/view.h"

namespace trawl::store {

struct SnapshotSummary {
  std::string id;  ///< 16 hex digits: a hash of the content.
  Timestamp created;
  uint32_t devices = 0;
  uint64_t bytes = 0;
};

/// One immutable state of a network, read from a memory-mapped file (docs/store-format.md).
///
/// A place in the data model has the same ColumnId in every snapshot.
class Snapshot : public View {
 public:
  /// Takes the same short time whatever the file's size. Throws an Error of kind kInput.
  static std::shared_ptr<const Snapshot> open(const File& file);

  virtual SnapshotSummary summary() const = 0;
};

}  // namespace trawl::store
