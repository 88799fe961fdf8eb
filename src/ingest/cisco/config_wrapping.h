#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace trawl::ingest::cisco {

/// The text with the lines that a terminal wrapped put together again: lists of VLANs, and
/// descriptions. Every other line keeps its number. Nothing if no line is wrapped.
std::optional<std::string> join_wrapped_lines(std::string_view text);

}  // namespace trawl::ingest::cisco
