#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace trawl {

/// Days since 1970-01-01.
struct Date {
  int64_t days = 0;
};

/// Seconds since 1970-01-01T00:00:00Z.
struct Timestamp {
  int64_t seconds = 0;
};

struct Duration {
  int64_t seconds = 0;
};

// Each reads ISO 8601, and gives nothing for other text or a value outside the type's range.
std::optional<Date> parse_date(std::string_view text);
std::optional<Timestamp> parse_timestamp(std::string_view text);
std::optional<Duration> parse_duration(std::string_view text);

}  // namespace trawl
