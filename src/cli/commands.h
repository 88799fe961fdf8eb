#pragma once

#include "cli/settings.h"

/// Each command is in the file of its name, and may throw an Error.
namespace trawl::cli {

using Command = ExitStatus (*)(const Settings&);

ExitStatus run_command(const Settings& settings);
ExitStatus explain_command(const Settings& settings);
ExitStatus lint_command(const Settings& settings);
ExitStatus check_command(const Settings& settings);
ExitStatus diff_command(const Settings& settings);
ExitStatus sql_command(const Settings& settings);
ExitStatus find_command(const Settings& settings);
ExitStatus import_command(const Settings& settings);
ExitStatus snapshots_command(const Settings& settings);
ExitStatus schema_command(const Settings& settings);
ExitStatus scan_command(const Settings& settings);
ExitStatus index_command(const Settings& settings);
ExitStatus table_command(const Settings& settings);
ExitStatus update_command(const Settings& settings);

}  // namespace trawl::cli
