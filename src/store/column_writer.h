#pragma once

#include "base/stop_signal.h"
#include "store/appender.h"
#include "store/format.h"
#include "store/merged_column.h"

namespace trawl::store {

struct WrittenColumn {
  ArrayEntry values;
  ArrayEntry table;
  uint64_t digest = 0;  ///< Of its words; where they lie in the file does not count.
};

/// Writes a column in the encoding that suits it, which depends on its words alone.
WrittenColumn write_column(const ColumnSpec& spec, const MergedColumn& column, Appender& output,
                           const StopSignal& stop);

}  // namespace trawl::store
