#pragma once

#include <cstdint>
#include <string_view>

namespace trawl::ingest {

/// The line, from 1, of the value at a JsonMismatch's `path`, or else of the nearest value around
/// it. 0 if the text is not valid JSON.
uint64_t json_line_of(std::string_view json, std::string_view path);

}  // namespace trawl::ingest
