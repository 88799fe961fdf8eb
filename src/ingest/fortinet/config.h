#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::fortinet {

/// Reads the interfaces, static routes and BGP neighbours of a FortiOS configuration.
void read_config(std::string_view text, Reading& reading);

}  // namespace trawl::ingest::fortinet
