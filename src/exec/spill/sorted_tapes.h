#pragma once

#include "exec/spill/spill.h"

namespace trawl::exec {

/// Runs the pipeline, whose outputs are all the columns but the position. Each thread sorts as many
/// rows as its memory holds, and writes the first `most` of them as a tape.
std::vector<Tape> sorted_tapes(const Spill& spill, const RowFormat& format, size_t most);

}  // namespace trawl::exec
