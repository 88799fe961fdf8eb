#pragma once

#include <span>

#include "vector/selection.h"

namespace trawl {

/// Which rows of a batch repeat an earlier one.
struct Repeats {
  Selection firsts;               ///< The rows that do not.
  std::span<const uint32_t> ids;  ///< For each row, the index in `firsts` of the one it equals.
};

/// Two rows repeat if they have the very same words in all of `columns`, of which there is at least
/// one, and lie in the same one of `runs`. A few repeats may be missed.
Repeats find_repeats(std::span<const Word* const> columns, const Runs& runs, Arena& arena);

}  // namespace trawl
