#pragma once

#include <string>

namespace trawl::ingest {

/// UTF-8 text as a terminal would have shown it: backspaces, carriage returns and escape codes are
/// played out, and pager prompts removed. Every line keeps its number, and ends in `\n` alone.
std::string remove_terminal_residue(std::string text);

}  // namespace trawl::ingest
