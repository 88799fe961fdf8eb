#pragma once

#include <span>
#include <string>

#include "store/mapped_file.h"

namespace trawl::store {

/// The sorted rows of one column of one snapshot, in a file (docs/store-format.md).
class IndexFile {
 public:
  /// What an index is of. A file that says otherwise is refused.
  struct Subject {
    std::string snapshot;  ///< Its id.
    std::string path;
    uint32_t rows = 0;
  };

  static void write(const File& file, const Subject& subject, std::span<const uint32_t> rows);

  /// Damage, here or when a row is read, is an Error of kind kInput that names the file.
  IndexFile(const File& file, const Subject& subject);

  /// Safe on any thread.
  uint32_t row_at(uint32_t position) const;

 private:
  void require(bool holds, std::string_view otherwise) const;

  std::string path_;
  Mapping mapping_;
  uint32_t rows_;
  mutable VerifiedBlocks verified_;
};

}  // namespace trawl::store
