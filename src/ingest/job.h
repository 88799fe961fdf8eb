#pragma once

#include <mutex>

#include "ingest/annotate/annotations.h"
#include "ingest/options.h"
#include "ingest/report.h"
#include "store/writer.h"

namespace trawl::ingest {

/// Whether a large file that opens as its name promises is taken to go on so, and read only once.
enum class Trust : uint8_t { kNames, kNothing };

/// Thrown if such a file turns out to hold more. The import starts again, trusting nothing.
struct MisleadingName {};

/// One import in progress: where its devices, notes and progress go. Safe on any thread.
class Job {
 public:
  Job(const File& output, const File& scratch, const Options& options, Trust trust);

  const Options& options() const { return options_; }
  Trust trust() const { return trust_; }
  const StopSignal& stop() const { return stop_; }
  unsigned workers() const { return writer_.workers(); }

  /// Calls `task(worker, index)` for each index below `count`: see store::run_in_parallel.
  void for_each(size_t count, const std::function<void(unsigned, size_t)>& task) const;

  void note(Note note);
  void add_notes(std::span<const Note> notes);

  void expect_bytes(uint64_t bytes) { progress_.bytes_in_all = bytes; }
  void count_bytes(uint64_t bytes);

  // See store::SnapshotWriter.
  void add_device(unsigned worker, Word device, uint64_t origin = 0);
  void finish(Word network);

  Report take_report();

 private:
  const Options& options_;
  Trust trust_;
  const StopSignal& stop_;
  store::SnapshotWriter writer_;
  Annotations annotations_;
  std::mutex mutex_;  ///< For the rest.
  Progress progress_;
  Report report_;
};

}  // namespace trawl::ingest
