#pragma once

#include <string>

namespace trawl {

/// Where a module or program that comes with Trawl is: beside the running program or Python
/// extension, or in `lib/trawl` of the prefix that it is installed in.
std::string companion_path(const std::string& name);

}  // namespace trawl
