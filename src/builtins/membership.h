#pragma once

#include "builtins/builtin.h"

namespace trawl::builtins {

/// The kernel of `x in collection`.
void find_in_collection(const Call& call, Word* out);

}  // namespace trawl::builtins
