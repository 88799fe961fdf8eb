#pragma once

#include <atomic>

#include "base/file_system.h"

namespace trawl::store {

/// Shares out the room of a file that several threads write.
class Appender {
 public:
  explicit Appender(const File& file, uint64_t start = 0) : file_(file), end_(start) {}

  const File& file() const { return file_; }
  uint64_t end() const { return end_; }

  /// The offset of room for `bytes`. The room starts and ends on a multiple of 8.
  uint64_t reserve(uint64_t bytes) { return end_.fetch_add((bytes + 7) & ~uint64_t{7}); }

  /// Writes `bytes` to new room, and gives its offset.
  uint64_t append(std::string_view bytes) {
    const uint64_t offset = reserve(bytes.size());
    file_.write_at(offset, bytes);
    return offset;
  }

 private:
  const File& file_;
  std::atomic<uint64_t> end_;
};

}  // namespace trawl::store
