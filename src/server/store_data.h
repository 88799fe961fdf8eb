#pragma once

#include <atomic>
#include <mutex>

#include "engine/workspace.h"

namespace trawl::server {

/// A network's indexes, notes and tables, with a number that tells a request whether they have
/// changed without its having to look. Safe on any thread.
class StoreData {
 public:
  explicit StoreData(std::string store) : workspace(std::move(store)) {}

  engine::Workspace workspace;

  /// From 1.
  uint64_t generation() const { return generation_; }

  /// Takes in what has been written. Whoever tells a client of a write calls this first.
  void refresh() {
    const std::scoped_lock lock(mutex_);
    if (std::string now = workspace.version(); now != version_) {
      version_ = std::move(now);
      ++generation_;
    }
  }

 private:
  std::mutex mutex_;
  std::string version_;
  std::atomic<uint64_t> generation_ = 1;
};

}  // namespace trawl::server
