#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::nokia {

/// Reads the interfaces, static routes and BGP neighbours of an SR OS configuration in the
/// model-driven form.
void read_config(std::string_view text, Reading& reading);

}  // namespace trawl::ingest::nokia
