#pragma once

#include <optional>
#include <string>

#include "engine/scan/cursor.h"

namespace trawl::cli {

/// Nothing if the file is missing or empty, or the path is.
std::optional<engine::Cursor> read_cursor(const std::string& path);

/// Replaces the file in one step.
void write_cursor(const std::string& path, const engine::Cursor& cursor);

}  // namespace trawl::cli
