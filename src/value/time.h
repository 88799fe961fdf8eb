#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "base/byte_buffer.h"

namespace trawl {

inline constexpr int64_t kSecondsPerMinute = 60;
inline constexpr int64_t kSecondsPerHour = 3600;
inline constexpr int64_t kSecondsPerDay = 86400;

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

// Each gives nothing for a value outside the type's range.
std::optional<Date> checked_date(__int128_t days);
std::optional<Timestamp> checked_timestamp(__int128_t seconds);
std::optional<Duration> checked_duration(__int128_t seconds);

/// Its day in UTC, which may lie outside the range of Date.
int64_t day_of(Timestamp timestamp);

// Each reads ISO 8601, and gives nothing for other text or a value outside the type's range.
std::optional<Date> parse_date(std::string_view text);
std::optional<Timestamp> parse_timestamp(std::string_view text);
std::optional<Duration> parse_duration(std::string_view text);

// Each writes ISO 8601. A year outside 0000 to 9999 has a sign.
void append_date(Date date, ByteBuffer& out);
void append_timestamp(Timestamp timestamp, ByteBuffer& out);
void append_duration(Duration duration, ByteBuffer& out);

}  // namespace trawl
