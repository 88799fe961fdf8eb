#pragma once

#include <string>
#include <string_view>

namespace trawl::ingest {

/// UTF-8 text as a terminal would have shown it: backspaces, carriage returns and escape codes are
/// played out, and pager prompts and a logger's timestamps removed. Every line keeps its number,
/// and ends in `\n` alone.
std::string remove_terminal_residue(std::string text);

/// Whether the last thing that a terminal was sent is a prompt such as `--More--`.
bool ends_at_pager_prompt(std::string_view text);

/// With empty lines for the log messages that a console printed amid a configuration.
std::string without_log_messages(std::string text);

}  // namespace trawl::ingest
