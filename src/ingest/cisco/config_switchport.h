#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::cisco {

/// Reads a line that starts with `switchport` or `no switchport`.
void read_switchport(Reading& reading, Interface& interface, const Statement& statement);

}  // namespace trawl::ingest::cisco
