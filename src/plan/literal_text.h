#pragma once

#include <string>

#include "value/type.h"
#include "value/word.h"

namespace trawl::plan {

/// A literal as `explain` shows it, such as `IP_ADDRESS("192.0.2.1")`. Long lists are cut short.
std::string literal_text(TypeRef type, Word value);

}  // namespace trawl::plan
