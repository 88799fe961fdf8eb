#pragma once

#include <string_view>

namespace trawl::ingest {

/// Whether a configuration's last line has no line end, and lacks the rest of a keyword or the
/// value that one needs. Editors and scripts drop the last line end, so that alone is no sign.
bool stops_in_mid_line(std::string_view config);

}  // namespace trawl::ingest
