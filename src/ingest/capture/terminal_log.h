#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace trawl::ingest {

/// A prompt and the output that follows it. All of it lies within the text that was split.
struct LogSection {
  std::string_view host;     ///< As the prompt gives it. Empty for what precedes any prompt.
  std::string_view command;  ///< As typed; empty if the user only pressed Enter.
  std::string_view output;
  uint32_t first_line = 0;  ///< Of the output, from 0.
};

/// Cuts a text at its prompts. The first section is what precedes them, which is the whole of a
/// text that is no terminal log.
std::vector<LogSection> split_at_prompts(std::string_view text);

}  // namespace trawl::ingest
