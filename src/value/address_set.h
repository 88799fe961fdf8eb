#pragma once

#include <compare>

#include "value/word.h"

namespace trawl {

/// A Set is boxed bytes, and equal Sets have equal bytes.
std::strong_ordering compare_sets(Word a, Word b);

}  // namespace trawl
