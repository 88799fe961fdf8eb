#pragma once

#include <atomic>
#include <cstdlib>
#include <memory>
#include <string>

#include "base/file_system.h"
#include "store/format.h"

namespace trawl::store {

/// A snapshot file whose header has been checked. Nothing else in it is trusted yet.
class MappedFile {
 public:
  explicit MappedFile(const File& file);

  const FileHeader& header() const { return header_; }

  /// Bytes that lie within the file, with at least Arena::kPadding more after them.
  std::string_view bytes(uint64_t offset, uint64_t size) const;

  /// Reports damage unless `holds`.
  void require(bool holds, std::string_view otherwise) const {
    if (!holds) damaged(otherwise);
  }

  void require_checksum(std::string_view bytes, uint64_t checksum) const;

  [[noreturn, gnu::cold]] void damaged(std::string_view how) const;

  /// Throws an Error of kind kInput: the file's path, then `complaint`.
  [[noreturn, gnu::cold]] void refuse(std::string_view complaint) const;

 private:
  std::string path_;
  Mapping mapping_;
  FileHeader header_;
};

/// Remembers, for all threads, which blocks have been verified. The blocks never change, so no
/// ordering is needed, and two threads may well verify the same one.
class VerifiedBlocks {
 public:
  explicit VerifiedBlocks(size_t count);

  bool all() const { return left_.load(std::memory_order_relaxed) == 0; }
  bool has(size_t block) const { return flag(block).load(std::memory_order_relaxed); }

  void add(size_t block) {
    if (!flag(block).exchange(true, std::memory_order_relaxed)) --left_;
  }

 private:
  std::atomic_ref<bool> flag(size_t block) const { return std::atomic_ref(flags_[block]); }

  std::atomic<size_t> left_;
  std::unique_ptr<bool[], decltype(&std::free)> flags_;
};

}  // namespace trawl::store
