#pragma once

#include "ingest/config/rules.h"

// HSRP and VRRP.

namespace trawl::ingest::cisco {

/// Reads a line or block of an interface that starts with `standby`, `hsrp` or `vrrp`.
void read_gateway(Reading& reading, Interface& interface, const Statement& statement);

/// Reads IOS XR's `router hsrp` or `router vrrp`.
void read_gateway_block(Reading& reading, const Statement& block);

}  // namespace trawl::ingest::cisco
