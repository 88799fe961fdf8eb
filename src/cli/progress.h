#pragma once

#include <functional>
#include <string>
#include <thread>

namespace trawl::cli {

/// While it lives, a line on standard error shows how far some work has got. It appears only on a
/// terminal and only once the work has taken a while, and leaves no trace.
class Progress {
 public:
  /// `done` gives a number from 0 to 1, and is called from another thread.
  Progress(std::string activity, std::function<double()> done);

  /// Erases the line if it is shown. Safe in a signal handler.
  static void wipe();

 private:
  std::jthread painter_;
};

}  // namespace trawl::cli
