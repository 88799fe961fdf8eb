#pragma once

#include <chrono>
#include <string>

namespace trawl::server {

/// Since 1970.
int64_t epoch_millis(std::chrono::system_clock::time_point time = std::chrono::system_clock::now());

/// As in `2019-09-20T17:40:34.567Z`.
std::string iso_time(int64_t millis);

}  // namespace trawl::server
