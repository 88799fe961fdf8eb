#pragma once

#include "cli/commands.h"

namespace trawl::cli {

/// Fills in `settings`, and returns the command to run; or null, once it has printed the help or
/// the version. Throws an Error of kind kUsage.
Command parse_command_line(int argc, char** argv, Settings& settings);

}  // namespace trawl::cli
