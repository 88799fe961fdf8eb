#pragma once

#include "ingest/config/rules.h"
#include "ingest/config/word_tree.h"

namespace trawl::ingest {

/// Reads statements in braces, and the commands `set`, `delete`, `deactivate` and `activate`, in
/// any mixture. `a [ b c ]` is `a b` and `a c`, and words lose their quotes. A text that ends
/// within a block or a quote is cut off.
void read_braces(std::string_view text, WordTree& tree, Reading& reading);

}  // namespace trawl::ingest
