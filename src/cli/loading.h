#pragma once

#include <atomic>

#include "cli/progress.h"
#include "cli/settings.h"

/// What `run` and `import` share.
namespace trawl::cli {

/// Shows the progress of reading a network's files while it lives.
class Loading {
 public:
  explicit Loading(const Settings& settings, const StopSignal* stop = nullptr);

  const ingest::Options& options() const { return options_; }

 private:
  std::atomic<double> done_ = 0;
  ingest::Options options_;
  Progress progress_;
};

/// Tells of input that was skipped or could not be read: the `most` gravest notes, then a count.
void print_notes(const ingest::Report& report, size_t most = SIZE_MAX);

}  // namespace trawl::cli
