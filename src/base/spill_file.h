#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "base/file_system.h"

namespace trawl {

/// Memory whose pages belong to a temporary file, so the system can write them out and reuse the
/// RAM. The file has no name: nobody else can open it, and it goes when the process does, however
/// that ends. Safe on any thread.
class SpillFile {
 public:
  /// In the folder that TMPDIR names, or else /var/tmp, since /tmp is often itself in memory.
  SpillFile();
  ~SpillFile();

  /// Throws an Error of kind kRun if the disk has no room.
  void* map(size_t bytes);

  /// Returns false if `memory` is not from here.
  bool unmap(void* memory);

 private:
  struct Extent {
    uint64_t offset;
    size_t bytes;
  };

  void shed_pages(const std::stop_token& stop);

  const File file_;
  std::mutex mutex_;
  std::map<void*, Extent> extents_;
  uint64_t end_ = 0;
  std::condition_variable_any pause_;
  std::jthread shedder_;
};

}  // namespace trawl
