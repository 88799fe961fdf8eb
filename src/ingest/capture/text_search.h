#pragma once

#include <string_view>

namespace trawl::ingest {

/// Whether a long text holds a word, which must not be empty. `find` stops at every byte that the
/// word starts with, and a table may have one on each line.
bool contains(std::string_view text, std::string_view word);

/// Whether a text holds any of one to five bytes.
bool contains_any(std::string_view text, std::string_view bytes);

}  // namespace trawl::ingest
