#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::juniper {

/// Reads a Junos configuration, in braces or as `set` commands.
void read_config(std::string_view text, Reading& reading);

}  // namespace trawl::ingest::juniper
