#pragma once

#include <cstddef>

namespace trawl {

/// How many cores this process may run on.
size_t core_count();

}  // namespace trawl
