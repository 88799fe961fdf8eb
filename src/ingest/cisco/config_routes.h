#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::cisco {

/// Reads a static route, from its prefix on. An empty `vrf` is the default one.
void read_route(Reading& reading, std::string_view vrf, const Statement& route);

/// Reads IOS XR's `router static`.
void read_route_block(Reading& reading, const Statement& block);

}  // namespace trawl::ingest::cisco
