#pragma once

#include "base/stop_signal.h"
#include "store/appender.h"
#include "store/format.h"
#include "store/run.h"

namespace trawl::store {

/// Merges the strings of all runs into the snapshot's heap, and sets each run's `places` and the
/// header's account of the heap. Gives a digest of it. Nothing else may write to `output`
/// meanwhile.
uint64_t write_heap(std::span<Run> runs, const File& scratch, Appender& output, FileHeader& header,
                    const StopSignal& stop);

}  // namespace trawl::store
