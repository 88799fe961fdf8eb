#pragma once

#include "ingest/model/interface.h"
#include "ingest/record_builder.h"

// Values that several records of a device hold.

namespace trawl::ingest {

/// Sets the hidden `sourceLines`. `first_line` is where the configuration starts in its file.
void set_source_lines(RecordBuilder& record, SourceLines lines, uint32_t first_line);

/// A record of two numbers, such as a VlanRange.
Word range_record(std::string_view type, NumberRange range, Arena& arena);

}  // namespace trawl::ingest
