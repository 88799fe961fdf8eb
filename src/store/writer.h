#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "base/stop_signal.h"
#include "store/appender.h"
#include "store/run.h"

namespace trawl::store {

class RunBuilder;

/// Two devices have one name.
struct RepeatedName {
  std::string name;
  uint64_t first_origin = 0;
  uint64_t second_origin = 0;
};

struct WriterOptions {
  unsigned workers = 1;
  size_t run_bytes = size_t{16} << 20;  ///< A worker spills what it holds by this size.
};

/// Writes one snapshot from devices that arrive in any order, on several threads.
///
/// Values must be boxed throughout, and records have their hidden fields. They are not needed once
/// the call that takes them returns. After any exception the writer is of no more use.
class SnapshotWriter {
 public:
  /// Both files must be empty.
  SnapshotWriter(const File& output, const File& scratch, const StopSignal& stop,
                 WriterOptions options = {});
  ~SnapshotWriter();

  unsigned workers() const { return options_.workers; }

  /// No two calls with the same `worker` may overlap. `origin` is the caller's name for where the
  /// device came from, such as a line. Throws a Fault for a device past a limit.
  void add_device(unsigned worker, Word device, uint64_t origin = 0);

  /// `network` holds all but the devices. Throws RepeatedName for the repeat of the least origin.
  void finish(Word network);

 private:
  RunBuilder& builder(unsigned worker);
  void spill(unsigned worker);
  void rank_units();

  Appender output_;
  Appender scratch_;
  const StopSignal& stop_;
  WriterOptions options_;
  std::vector<std::unique_ptr<RunBuilder>> builders_;
  std::atomic<uint32_t> devices_ = 0;
  std::mutex mutex_;  ///< For `runs_`.
  std::vector<Run> runs_;
};

}  // namespace trawl::store
