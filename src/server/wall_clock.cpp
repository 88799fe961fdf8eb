#include "server/wall_clock.h"

#include <fmt/core.h>

#include "value/time.h"

namespace trawl::server {

int64_t epoch_millis(std::chrono::system_clock::time_point time) {
  return std::chrono::floor<std::chrono::milliseconds>(time.time_since_epoch()).count();
}

std::string iso_time(int64_t millis) {
  ByteBuffer seconds;
  append_timestamp({millis / 1000}, seconds);
  return fmt::format("{}.{:03}Z", seconds.view().substr(0, seconds.size() - 1), millis % 1000);
}

}  // namespace trawl::server
