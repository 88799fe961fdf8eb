#pragma once

#include <algorithm>

#include "base/embedded_file.h"

namespace trawl {

std::span<const EmbeddedFile> semantic_files();

namespace semantic {

/// One of the files of this folder that are built into the program.
inline std::string_view built_in_file(std::string_view path) {
  return std::ranges::find(semantic_files(), path, &EmbeddedFile::path)->text;
}

}  // namespace semantic
}  // namespace trawl
