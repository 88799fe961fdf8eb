#pragma once

#include <string>
#include <vector>

#include "base/embedded_file.h"

/// The queries and modules of library/, whose paths all start with `@trawl/`.
namespace trawl::engine {

/// `path` may leave out `.nqe`. Null if there is no such file.
const EmbeddedFile* find_in_library(std::string_view path);

/// As in `@trawl/checks/telnet`.
std::string library_name(const EmbeddedFile& file);

/// The names of the files in and under a folder such as `@trawl/checks`; none for any other path.
std::vector<std::string> list_library(std::string_view folder);

}  // namespace trawl::engine
