#pragma once

#include <string>

#include "random/choices.h"

namespace trawl::testing {

/// A few devices, as in `devices.jsonl`. Values come from small pools, so that joins find matches.
std::string random_devices(Choices& choices);

/// A well-typed query over such devices, which may well fail when it runs.
std::string random_query(Choices& choices);

}  // namespace trawl::testing
