#pragma once

#include <string>

#include "random/choices.h"

namespace trawl::testing {

/// A few devices, as in `devices.jsonl`. Values come from small pools, so that joins find matches.
std::string random_devices(Choices& choices);

/// A well-typed query over such devices, which may well fail when it runs.
std::string random_query(Choices& choices);

/// Queries over the same loops, in which the later can often be derived from the earlier.
std::vector<std::string> random_family(Choices& choices);

/// A query that lexes, with other spacing and comments, and other values for some literals.
std::string with_other_literals(const std::string& query, Choices& choices);

}  // namespace trawl::testing
