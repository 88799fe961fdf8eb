#pragma once

#include <chrono>
#include <span>

#include "exec/run.h"

namespace trawl::cli {

/// Prints on standard error each step's rows, time and share of all steps' time, then `runtime`.
void print_profile(std::span<const exec::StepProfile> steps, std::chrono::nanoseconds runtime,
                   bool as_json);

/// An object with `steps` and `totalMilliseconds`.
std::string profile_json(std::span<const exec::StepProfile> steps,
                         std::chrono::nanoseconds runtime);

}  // namespace trawl::cli
