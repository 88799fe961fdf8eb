#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::paloalto {

/// Reads the interfaces, static routes and BGP neighbours of a PAN-OS configuration, in braces or
/// as `set` commands.
void read_config(std::string_view text, Reading& reading);

}  // namespace trawl::ingest::paloalto
