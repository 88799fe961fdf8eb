#include "builtins/families.h"
#include "builtins/lift.h"

namespace trawl::builtins {
namespace {

Duration duration_of(__int128_t seconds) { return in_range(checked_duration(seconds)); }

template <int64_t Seconds>
Duration units(int64_t count) {
  return duration_of(__int128_t{count} * Seconds);
}

// In these, `Sign` is 1 to add and -1 to subtract.

template <int Sign>
Timestamp move_timestamp(Timestamp from, Duration by) {
  return in_range(checked_timestamp(from.seconds + __int128_t{by.seconds} * Sign));
}

template <int Sign>
Date move_date(Date from, Duration by) {
  return in_range(checked_date(from.days + by.seconds / kSecondsPerDay * Sign));
}

template <int Sign>
Duration move_duration(Duration from, Duration by) {
  return duration_of(from.seconds + __int128_t{by.seconds} * Sign);
}

constexpr Builtin timed(std::string_view signature, std::string_view doc, Kernel kernel,
                        Totality totality = Totality::kMayFail) {
  return {.signature = signature, .doc = doc, .totality = totality, .kernel = kernel};
}

constexpr Builtin kBuiltins[] = {
    timed("timestamp(text: String) -> Timestamp",
          "Reads an instant in UTC and whole seconds, such as `2031-05-06T07:08:09Z`.",
          lift<[](std::string_view text) {
            return parsed<parse_timestamp>(text, "a timestamp such as 2031-05-06T07:08:09Z");
          }>),
    timed("timestamp(since: Duration) -> Timestamp", "That long after 1970-01-01T00:00:00Z.",
          lift<[](Duration since) { return move_timestamp<1>({}, since); }>),
    timed("date(text: String) -> Date", "Reads a day, such as `2031-05-06`.",
          lift<[](std::string_view text) {
            return parsed<parse_date>(text, "a date such as 2031-05-06");
          }>),
    timed("date(instant: Timestamp) -> Date", "Its day in UTC.",
          lift<[](Timestamp instant) { return in_range(checked_date(day_of(instant))); }>),
    timed("duration(text: String) -> Duration",
          "Reads days, hours, minutes and whole seconds, such as `P1DT2H3M4S`.",
          lift<[](std::string_view text) {
            return parsed<parse_duration>(text, "a duration such as P1DT2H3M4S");
          }>),
    timed("days(count: Integer) -> Duration", "So many days of 86,400 seconds.",
          lift<units<kSecondsPerDay>>),
    timed("hours(count: Integer) -> Duration", "So many hours.", lift<units<kSecondsPerHour>>),
    timed("minutes(count: Integer) -> Duration", "So many minutes.",
          lift<units<kSecondsPerMinute>>),
    timed("seconds(count: Integer) -> Duration", "So many seconds.", lift<units<1>>),
    timed("-(a: Timestamp, b: Timestamp) -> Duration", "The time from b to a.",
          lift<[](Timestamp a, Timestamp b) { return Duration{a.seconds - b.seconds}; }>,
          Totality::kNonNull),
    timed("-(a: Date, b: Date) -> Duration", "The time from b to a.",
          lift<[](Date a, Date b) { return Duration{(a.days - b.days) * kSecondsPerDay}; }>,
          Totality::kNonNull),
    timed("+(a: Timestamp, b: Duration) -> Timestamp", "That much later.", lift<move_timestamp<1>>),
    timed("-(a: Timestamp, b: Duration) -> Timestamp", "That much earlier.",
          lift<move_timestamp<-1>>),
    timed("+(a: Date, b: Duration) -> Date", "Later by the whole days in b.", lift<move_date<1>>),
    timed("-(a: Date, b: Duration) -> Date", "Earlier by the whole days in b.",
          lift<move_date<-1>>),
    timed("+(a: Duration, b: Duration) -> Duration", "The sum.", lift<move_duration<1>>),
    timed("-(a: Duration, b: Duration) -> Duration", "The difference.", lift<move_duration<-1>>),
    timed("-(a: Duration) -> Duration", "The negation.",
          lift<[](Duration a) { return Duration{-a.seconds}; }>, Totality::kNonNull),
};

}  // namespace

Family times() { return {"Time", kBuiltins}; }

}  // namespace trawl::builtins
