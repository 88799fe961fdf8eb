#pragma once

#include "base/stop_signal.h"

namespace trawl::cli {

/// Makes a closed pipe or an overgrown file fail the write, and Ctrl-C or SIGTERM wipe the progress
/// line before they end the program.
void handle_signals();

/// For work that must tidy up after itself. From now on the first Ctrl-C or SIGTERM only raises
/// the signal returned; the caller then calls `end_as_interrupted`.
const StopSignal& defer_interruption();

/// Dies of the signal that came, which is how a shell knows to stop its script too.
[[noreturn]] void end_as_interrupted();

}  // namespace trawl::cli
