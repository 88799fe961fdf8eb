#pragma once

#include "base/byte_buffer.h"
#include "value/view.h"

namespace trawl::builtins {

/// Writes the config lines that a stored record links to, under a `<device,file>` heading. Writes
/// nothing if it has no link. `arena` is for scratch.
void append_source_text(const View& view, Word stored, Arena& arena, ByteBuffer& out);

}  // namespace trawl::builtins
