#include "ingest/records/shared_records.h"

#include <algorithm>

namespace trawl::ingest {

void set_source_lines(RecordBuilder& record, SourceLines lines, uint32_t first_line) {
  std::ranges::sort(lines);
  lines.erase(std::unique(lines.begin(), lines.end()), lines.end());
  record.set_each("sourceLines", lines, [&](Word line) { return line + first_line; });
}

Word range_record(std::string_view type, NumberRange range, Arena& arena) {
  const bool numbers = type == "IntRange";
  return RecordBuilder(type, arena)
      .set(numbers ? "start" : "from", range.first)
      .set(numbers ? "end" : "to", range.last)
      .build();
}

}  // namespace trawl::ingest
