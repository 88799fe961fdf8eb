#pragma once

#include <atomic>

#include "base/error.h"

namespace trawl {

/// Asks long work to stop. `raise` is safe in a signal handler.
class StopSignal {
 public:
  void raise() { raised_.store(true, std::memory_order_relaxed); }
  bool raised() const { return raised_.load(std::memory_order_relaxed); }

  /// Throws an Error of kind kCancelled once the signal is raised.
  void check() const {
    if (raised()) throw Error(Error::Kind::kCancelled, "interrupted");
  }

 private:
  std::atomic<bool> raised_ = false;
};

}  // namespace trawl
