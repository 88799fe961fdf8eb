#pragma once

#include <optional>

#include "engine/scan/driver.h"

// Cuts a comprehension whose first loop is over a set in two: a *part*, which runs on some of the
// records, and a *merge*, which makes the query's rows out of those of all parts.
//
// A part's row starts with the position of its record, and the merge takes them in that order. It
// thus sees what one machine would, so groups, `distinct` and ties come out the same. Where it can,
// a part counts, sums, drops repeats or keeps only its first rows, so that less is sent.

namespace trawl::engine {

// Each is for a plan as optimizer::Options::rewrite is given it, and gives nothing, leaving a plan
// that is of no use, if the query is of another form.

std::optional<Driver> cut_to_part(plan::Plan& plan);

/// Gives the slot for the list of the parts' rows.
std::optional<uint32_t> cut_to_merge(plan::Plan& plan);

}  // namespace trawl::engine
