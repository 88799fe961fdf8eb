#pragma once

#include <functional>
#include <string>

#include "base/file_system.h"
#include "base/stop_signal.h"

namespace trawl::ingest {

struct Progress {
  uint64_t bytes_read = 0;
  uint64_t bytes_in_all = 0;
  uint64_t devices = 0;
};

struct Options {
  unsigned threads = 0;  ///< 0 for every core.
  /// A constant of the enum OS, in any case, to use for device files instead of the one detected.
  /// An unknown one is an Error of kind kUsage.
  std::string os;
  std::string inventory;          ///< The path of a CSV file of sites and tags; may be empty.
  std::vector<std::string> cves;  ///< The paths of NVD files.
  const StopSignal* stop = nullptr;
  /// Called often, from any thread but from one at a time.
  std::function<void(const Progress&)> progress;
  const FileSystem* files = &local_files();
};

}  // namespace trawl::ingest
