#pragma once

#include <compare>

#include "value/view.h"

namespace trawl {

/// The language's one total order, for two values of `type`, null or not.
std::strong_ordering compare_values(const View& view, TypeRef type, Word a, Word b);

bool equal_values(const View& view, TypeRef type, Word a, Word b);

/// Equal values hash alike, whether they are stored or boxed.
uint64_t hash_value(const View& view, TypeRef type, Word word);

/// The pieces of a MatchBlocks, joined.
std::string match_blocks_text(Word blocks);

}  // namespace trawl
