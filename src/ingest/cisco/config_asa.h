#pragma once

#include "ingest/config/rules.h"

// Where an ASA's configuration differs from one of IOS.

namespace trawl::ingest::cisco {

/// Whether a top-level statement would be misread as one of IOS.
bool is_read_apart_on_asa(const Statement& statement);

/// Static routes name their interface by its `nameif`.
void read_asa_routes(Reading& reading, const Statement& root);

bool is_cut_off_on_asa(std::string_view config);

}  // namespace trawl::ingest::cisco
