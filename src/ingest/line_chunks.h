#pragma once

#include <string>

#include "base/file_system.h"

namespace trawl::ingest {

/// Cuts a file into chunks of whole lines, which threads can read in any order. A line belongs to
/// the chunk that it starts in.
class LineChunks {
 public:
  static constexpr size_t kUsualBytes = size_t{4} << 20;

  /// The text starts `skipped` bytes into the file.
  explicit LineChunks(const File& file, uint64_t skipped = 0, size_t chunk_bytes = kUsualBytes);

  size_t count() const { return (end_ - start_ + chunk_bytes_ - 1) / chunk_bytes_; }

  /// The lines of a chunk, within `buffer`. There are none if a longer line spans it.
  std::string_view read(size_t chunk, std::string& buffer) const;

 private:
  const File& file_;
  uint64_t start_;
  uint64_t end_;
  size_t chunk_bytes_;
};

}  // namespace trawl::ingest
