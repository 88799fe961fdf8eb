#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::frr {

/// Reads frr.conf, /etc/network/interfaces, or a text that has both one after the other.
void read_config(std::string_view text, Reading& reading);

}  // namespace trawl::ingest::frr
