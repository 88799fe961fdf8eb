#pragma once

#include <optional>
#include <string_view>

// In a glob, `*` is any run of characters, `?` is any one, and all else is itself. Matching takes
// at most the text's length times the glob's.

namespace trawl::pattern {

/// Whether the whole of `text` fits.
bool fits_glob(std::string_view text, std::string_view glob);

/// In bytes.
struct GlobFit {
  size_t start;
  size_t end;
};

/// The longest of the leftmost pieces of `text` that fit and are not empty.
std::optional<GlobFit> find_glob(std::string_view text, std::string_view glob);

}  // namespace trawl::pattern
