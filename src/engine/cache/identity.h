#pragma once

#include <string>

#include "engine/query.h"

namespace trawl::engine {

/// A query's tokens, those of all that it imports, and its arguments. It is the same for two
/// queries only if they give the same rows on any data, and is never the start of another's.
std::string identity_of(const Query& query);

}  // namespace trawl::engine
