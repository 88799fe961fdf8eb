#pragma once

#include "output/sink.h"

namespace trawl::output {

/// Aligned columns, a row to a line. Widths come from the rows so far, a page at a time, so memory
/// does not grow with the result. Only on a terminal are cells cut, and marked `…`; if the columns
/// cannot stand side by side there, each row becomes a block with a line for each.
std::unique_ptr<RowSink> make_table_sink(Destination destination);

}  // namespace trawl::output
