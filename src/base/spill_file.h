#pragma once

#include <chrono>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "base/file_system.h"

namespace trawl {

/// A temporary file for what outgrows a query's memory. It has no name: nobody else can open it,
/// and it goes when the process does, however that ends. Safe on any thread. Every failure is an
/// Error of kind kRun.
class SpillFile {
 public:
  /// In the folder that TMPDIR names, or else /var/tmp, since /tmp is often itself in memory.
  SpillFile();
  ~SpillFile();

  /// Returns the offset that they went to.
  uint64_t append(std::string_view bytes);
  void read(uint64_t offset, std::span<char> out) const;
  void discard(uint64_t offset, size_t bytes) const noexcept { file_.discard_part(offset, bytes); }

  /// Memory whose pages belong to the file, and stay in the process for only a moment after each
  /// use. It is quick to go through in order, and slow to jump about in.
  void* map(size_t bytes);

  /// Takes the mapped pages out of the process, if that is due. A thread of its own does so too,
  /// but may have to wait for a core.
  void shed_if_due();

  /// Returns false if `memory` is not from here.
  bool unmap(void* memory);

 private:
  struct Extent {
    uint64_t offset;
    size_t bytes;
  };

  void shed_pages();
  void keep_shedding(const std::stop_token& stop);

  const File file_;
  std::mutex mutex_;
  std::map<void*, Extent> extents_;
  uint64_t end_ = 0;
  std::chrono::steady_clock::time_point shed_at_;
  std::condition_variable_any pause_;
  std::jthread shedder_;
};

}  // namespace trawl
