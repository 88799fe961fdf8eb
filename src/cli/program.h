#pragma once

#include <functional>

#include "cli/settings.h"

namespace trawl::cli {

/// Runs all that a program does, and turns a failure into a message and an exit status.
ExitStatus run_program(const std::function<ExitStatus()>& program);

}  // namespace trawl::cli
