#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::cisco {

/// Reads a configuration in the style of IOS: also IOS XE, IOS XR, NX-OS, Arista EOS and FRR.
void read_config(std::string_view text, Reading& reading);

}  // namespace trawl::ingest::cisco
