#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "vector/row_sink.h"

namespace trawl::output {

enum class Format { kTable, kCsv, kJson, kJsonLines, kMarkdown };

inline bool is_for_people(Format format) {
  return format == Format::kTable || format == Format::kMarkdown;
}

/// Where a sink's bytes go.
struct Destination {
  std::function<void(std::string_view)> write;  ///< May throw.
  size_t terminal_width = 0;                    ///< 0 unless it is a terminal.
  bool colour = false;
};

/// A sink for one result. It writes nothing before the first row, or the end of an empty result.
std::unique_ptr<RowSink> make_sink(Format format, Destination destination);

}  // namespace trawl::output
