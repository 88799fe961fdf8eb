#pragma once

#include <span>

namespace trawl::state {

/// The SQL that takes a file from each version of the schema to the next. A file's `user_version`
/// is how many it has had, so a change of schema is a new step at the end, never an edit.
std::span<const char* const> migrations();

}  // namespace trawl::state
