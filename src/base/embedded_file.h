#pragma once

#include <span>
#include <string_view>

namespace trawl {

/// A text file that `trawl_embed` (cmake/targets.cmake) built into the program.
struct EmbeddedFile {
  std::string_view path;
  std::string_view text;
};

}  // namespace trawl
