#include "value/time.h"

#include <fmt/compile.h>
#include <fmt/core.h>

#include <chrono>
#include <iterator>

#include "value/short_text.h"

namespace trawl {
namespace {

// std::chrono's years stop at 32767, but the calendar repeats every 400 years.
constexpr int64_t kYearsPerEra = 400;
constexpr int64_t kDaysPerEra = 146097;

constexpr int64_t kLastDateYear = 999'999'999;
constexpr int64_t kLastTimestampYear = 1'000'000'000;

constexpr int64_t floor_divide(int64_t a, int64_t b) { return a / b - (a % b < 0 ? 1 : 0); }

/// Days since 1970-01-01, if there is such a day.
constexpr std::optional<int64_t> day_number(int64_t year, unsigned month, unsigned day) {
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year % kYearsPerEra)),
                                         std::chrono::month(month), std::chrono::day(day)};
  if (!date.ok()) return std::nullopt;
  return year / kYearsPerEra * kDaysPerEra + std::chrono::sys_days(date).time_since_epoch().count();
}

/// Reads from left to right. After any mismatch it is never `done`.
class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  bool done() const { return good_ && rest_.empty(); }

  bool take(char c) {
    if (!rest_.starts_with(c)) return false;
    rest_.remove_prefix(1);
    return true;
  }

  void require(char c) { good_ &= take(c); }

  int64_t day() {
    const bool negative = take('-');
    const auto year = static_cast<int64_t>(number(4, negative || take('+') ? 10 : 4));
    require('-');
    const unsigned month = two_digits(12);
    require('-');
    const auto days = day_number(negative ? -year : year, month, two_digits(31));
    good_ &= days.has_value();
    return days.value_or(0);
  }

  int64_t time_of_day() {
    int64_t seconds = two_digits(23) * kSecondsPerHour;
    require(':');
    seconds += two_digits(59) * kSecondsPerMinute;
    require(':');
    seconds += two_digits(59);
    skip_zero_fraction();
    return seconds;
  }

  /// Adds a duration's part such as `-5H` to `total`, if one with that letter comes next.
  bool part(char letter, int64_t unit, __int128_t& total) {
    TimeReader ahead = *this;
    const bool negative = ahead.take('-');
    const __int128_t count = ahead.number(1, 30);
    if (unit == 1) ahead.skip_zero_fraction();
    if (!ahead.good_ || !ahead.take(letter)) return false;
    *this = ahead;
    total += (negative ? -count : count) * unit;
    return true;
  }

 private:
  __int128_t number(size_t fewest_digits, size_t most_digits) {
    __int128_t value = 0;
    size_t size = 0;
    for (; size < most_digits && size < rest_.size(); ++size) {
      if (rest_[size] < '0' || rest_[size] > '9') break;
      value = value * 10 + (rest_[size] - '0');
    }
    good_ &= size >= fewest_digits;
    rest_.remove_prefix(size);
    return value;
  }

  unsigned two_digits(unsigned most) {
    const auto value = static_cast<unsigned>(number(2, 2));
    good_ &= value <= most;
    return value;
  }

  void skip_zero_fraction() {
    if (!take('.')) return;
    require('0');
    while (take('0')) {
    }
  }

  std::string_view rest_;
  bool good_ = true;
};

}  // namespace

std::optional<Date> checked_date(__int128_t days) {
  constexpr int64_t kFirst = *day_number(-kLastDateYear, 1, 1);
  constexpr int64_t kLast = *day_number(kLastDateYear, 12, 31);
  if (days < kFirst || days > kLast) return std::nullopt;
  return Date{static_cast<int64_t>(days)};
}

std::optional<Timestamp> checked_timestamp(__int128_t seconds) {
  constexpr int64_t kFirst = *day_number(-kLastTimestampYear, 1, 1) * kSecondsPerDay;
  constexpr int64_t kEnd = *day_number(kLastTimestampYear + 1, 1, 1) * kSecondsPerDay;
  if (seconds < kFirst || seconds >= kEnd) return std::nullopt;
  return Timestamp{static_cast<int64_t>(seconds)};
}

std::optional<Duration> checked_duration(__int128_t seconds) {
  if (seconds < -INT64_MAX || seconds > INT64_MAX) return std::nullopt;
  return Duration{static_cast<int64_t>(seconds)};
}

int64_t day_of(Timestamp timestamp) { return floor_divide(timestamp.seconds, kSecondsPerDay); }

std::optional<Date> parse_date(std::string_view text) {
  TimeReader reader(text);
  const int64_t days = reader.day();
  return reader.done() ? checked_date(days) : std::nullopt;
}

std::optional<Timestamp> parse_timestamp(std::string_view text) {
  TimeReader reader(text);
  const __int128_t days = reader.day();
  reader.require('T');
  const int64_t seconds = reader.time_of_day();
  reader.require('Z');
  return reader.done() ? checked_timestamp(days * kSecondsPerDay + seconds) : std::nullopt;
}

std::optional<Duration> parse_duration(std::string_view text) {
  TimeReader reader(text);
  const bool negative = reader.take('-');
  reader.require('P');
  __int128_t seconds = 0;
  bool complete = reader.part('D', kSecondsPerDay, seconds);
  if (reader.take('T')) {
    complete = reader.part('H', kSecondsPerHour, seconds);
    complete |= reader.part('M', kSecondsPerMinute, seconds);
    complete |= reader.part('S', 1, seconds);
  }
  if (!complete || !reader.done()) return std::nullopt;
  return checked_duration(negative ? -seconds : seconds);
}

void append_date(Date date, ByteBuffer& out) {
  const std::chrono::year_month_day day{
      std::chrono::sys_days(std::chrono::days(date.days % kDaysPerEra))};
  const int64_t year = static_cast<int>(day.year()) + date.days / kDaysPerEra * kYearsPerEra;
  if (year < 0 || year > 9999) out.push_back(year < 0 ? '-' : '+');
  constexpr size_t kLongest = 32;
  const int64_t centuries = std::abs(year) / 100;
  char* at = out.reserve(kLongest);
  at = centuries < 100 ? write_two_digits(at, centuries) : write_integer(at, centuries);
  at = write_two_digits(at, std::abs(year) % 100);
  for (const unsigned part : {unsigned{day.month()}, unsigned{day.day()}}) {
    *at++ = '-';
    at = write_two_digits(at, part);
  }
  out.commit(at);
}

void append_timestamp(Timestamp timestamp, ByteBuffer& out) {
  const int64_t day = day_of(timestamp);
  const int64_t seconds = timestamp.seconds - day * kSecondsPerDay;
  append_date({day}, out);
  out.commit(fmt::format_to(out.reserve(sizeof "T00:00:00Z"), FMT_COMPILE("T{:02}:{:02}:{:02}Z"),
                            seconds / kSecondsPerHour,
                            seconds % kSecondsPerHour / kSecondsPerMinute,
                            seconds % kSecondsPerMinute));
}

void append_duration(Duration duration, ByteBuffer& out) {
  const int64_t seconds = duration.seconds < 0 ? -duration.seconds : duration.seconds;
  out.append(duration.seconds < 0 ? "-PT" : "PT");
  const auto append_part = [&](int64_t count, char letter) {
    if (count != 0) fmt::format_to(std::back_inserter(out), "{}{}", count, letter);
  };
  append_part(seconds / kSecondsPerHour, 'H');
  append_part(seconds % kSecondsPerHour / kSecondsPerMinute, 'M');
  append_part(seconds % kSecondsPerMinute, 'S');
  if (seconds == 0) out.append("0S");
}

}  // namespace trawl
