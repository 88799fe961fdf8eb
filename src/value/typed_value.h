#pragma once

#include <string_view>

#include "value/type.h"
#include "value/word.h"

namespace trawl {

/// A value as people type it: JSON if that fits the type, or else a string, an address, a time or
/// an enum without its quotes. Throws JsonMismatch.
Word read_as_typed(std::string_view text, TypeRef type, Arena& arena);

}  // namespace trawl
