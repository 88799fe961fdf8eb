#include "sources/spelling.h"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "base/blanks.h"
#include "base/number_text.h"
#include "check/data_literals.h"
#include "value/address.h"
#include "value/time.h"

namespace trawl::sources {
namespace {

bool take(std::string_view& text, std::string_view start) {
  if (!text.starts_with(start)) return false;
  text.remove_prefix(start.size());
  return true;
}

std::string_view take_digits(std::string_view& text) {
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  text.remove_prefix(digits.size());
  return digits;
}

/// The digits before the decimal mark; nothing if their groups are not of three.
std::optional<std::string> take_whole_part(std::string_view& text, bool decimal_comma) {
  std::string digits(take_digits(text));
  const bool may_group = !digits.empty() && digits.size() <= 3 && digits[0] != '0';
  // `100 200` is more often a list.
  const bool has_fraction = text.find(decimal_comma ? ',' : '.') != text.npos;
  while (may_group &&
         (take(text, decimal_comma ? "." : ",") || take(text, "\u00a0") || take(text, "\u202f") ||
          take(text, "'") || take(text, "\u2019") || (has_fraction && take(text, " ")))) {
    const std::string_view group = take_digits(text);
    if (group.size() != 3) return std::nullopt;
    digits += group;
  }
  return digits;
}

/// From 1; 0 for any other word.
int month_named(const std::string& word) {
  constexpr std::array<std::string_view, 12> kMonths = {
      "january", "february", "march",     "april",   "may",      "june",
      "july",    "august",   "september", "october", "november", "december"};
  const auto month =
      std::ranges::find_if(kMonths, [name = lower_case(word)](std::string_view full) {
        return name.size() >= 3 && full.starts_with(name);
      });
  return month != kMonths.end() ? static_cast<int>(month - kMonths.begin()) + 1 : 0;
}

int64_t number_in(std::string_view digits) { return parse_integer(digits).value_or(0); }

std::optional<Date> date_of(std::array<std::string, 3> parts, char mark, bool month_first,
                            bool short_years) {
  auto& [day, month, year] = parts;
  if (day.size() == 4 && parse_integer(day)) {
    // `2024.1.2` is more often a version.
    if (mark == '.' && month.size() + year.size() < 4) return std::nullopt;
    std::swap(day, year);
  } else if (month_named(day) != 0 || (month_first && mark != '.' && month_named(month) == 0)) {
    std::swap(day, month);
  }
  const int named = month_named(month);
  if (year.size() == 2 && (short_years || named != 0)) year.insert(0, year < "69" ? "20" : "19");
  if (year.size() != 4 || (mark == ' ' && named == 0)) return std::nullopt;
  return parse_date(
      fmt::format("{}-{:02}-{:02}", year, named != 0 ? named : number_in(month), number_in(day)));
}

/// In seconds from midnight in UTC.
std::optional<int64_t> time_of_day(const std::string& text) {
  static const RE2 kTime(
      R"((?i)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?(?:([ap])m)? ?(?:Z|UTC|GMT|([-+])(\d\d):?(\d\d)?)?)");
  std::array<std::string, 7> parts;
  auto& [hour, minute, second, half, sign, zone_hour, zone_minute] = parts;
  if (!RE2::FullMatch(text, kTime, &hour, &minute, &second, &half, &sign, &zone_hour,
                      &zone_minute) ||
      number_in(hour) > (half.empty() ? 23 : 12) || number_in(minute) > 59 ||
      number_in(second) > 59) {
    return std::nullopt;
  }
  const int64_t hours =
      half.empty() ? number_in(hour) : number_in(hour) % 12 + (lower_case(half) == "p" ? 12 : 0);
  const int64_t zone =
      (number_in(zone_hour) * 60 + number_in(zone_minute)) * (sign == "-" ? -1 : 1);
  return (hours * 60 + number_in(minute) - zone) * 60 + number_in(second);
}

std::optional<Word> read_time(std::string_view text, TypeKind kind) {
  const std::string iso = parse_integer(text.substr(0, 4))
                              ? respell_time(text, false, false).value_or("")
                              : std::string();
  const std::optional<Date> date = parse_date(iso);
  const std::optional<Timestamp> time =
      date ? Timestamp{date->days * kSecondsPerDay} : parse_timestamp(iso);
  if (!time || (kind == TypeKind::kDate && time->seconds % kSecondsPerDay != 0))
    return std::nullopt;
  return kind == TypeKind::kDate ? day_of(*time) : time->seconds;
}

std::optional<Word> read_bool(std::string_view text) {
  const std::string word = lower_case(text);
  if (word == "1" || word == "t" || word == "true" || word == "yes" || word == "y") return 1;
  if (word == "0" || word == "f" || word == "false" || word == "no" || word == "n") return 0;
  return std::nullopt;
}

std::optional<Word> read_float(std::string_view text) {
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  if (error != std::errc() || end != text.end() || !std::isfinite(number)) return std::nullopt;
  return make_float(number);
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

std::optional<std::string> respell_number(std::string_view text, bool decimal_comma) {
  std::string number = take(text, "-") || take(text, "\u2212") ? "-" : "";
  const std::optional<std::string> whole = take_whole_part(text, decimal_comma);
  if (!whole || (whole->size() > 1 && whole->starts_with('0'))) return std::nullopt;
  number += *whole;
  if (text.empty()) return parse_integer(number) ? std::optional(number) : std::nullopt;
  const bool has_mark = take(text, decimal_comma ? "," : ".");
  const std::string_view fraction = has_mark ? take_digits(text) : "0";
  // `12e3` is more often an id.
  const bool is_exponent = text.size() > 1 && (text[0] == 'e' || text[0] == 'E') &&
                           (has_mark || (!whole->empty() && (text[1] == '+' || text[1] == '-')));
  if (fraction.empty() || (!text.empty() && !is_exponent)) return std::nullopt;
  number.append(whole->empty() ? "0." : ".").append(fraction).append(text);
  return read_float(number) ? std::optional(number) : std::nullopt;
}

std::optional<std::string> respell_time(std::string_view text, bool month_first, bool short_years) {
  if (parse_date(text) || parse_timestamp(text)) return std::string(text);
  static const RE2 kDate(
      R"((?i)([a-z]+|\d+)(?:st|nd|rd|th)?([-/. ]) ?([a-z]+|\d+)(?:st|nd|rd|th)?[-/., ] ?(\d+)(?:(?:T|,? )(.+))?)");
  std::array<std::string, 3> parts;
  std::string mark;
  std::string time;
  if (!RE2::FullMatch(std::string(text), kDate, &parts[0], &mark, &parts[1], &parts[2], &time))
    return std::nullopt;
  const std::optional<Date> date = date_of(parts, mark[0], month_first, short_years);
  const std::optional<int64_t> seconds = time.empty() ? 0 : time_of_day(time);
  if (!date || !seconds) return std::nullopt;
  ByteBuffer out;
  time.empty() ? append_date(*date, out)
               : append_timestamp({date->days * kSecondsPerDay + *seconds}, out);
  return std::string(out.view());
}

std::optional<Word> read_value(std::string_view text, TypeKind kind, Arena& arena) {
  if (kind != TypeKind::kString) text = trim(text);
  switch (kind) {
    case TypeKind::kBool: return read_bool(text);
    case TypeKind::kFloat: return read_float(text);
    case TypeKind::kDate:
    case TypeKind::kTimestamp: return read_time(text, kind);
    case TypeKind::kDuration: {
      const std::optional<Duration> duration = parse_duration(text);
      return duration ? std::optional(make_integer(arena, duration->seconds)) : std::nullopt;
    }
    case TypeKind::kIpSubnet:
      if (const auto host = parse_ip_address(text))
        return make_subnet(arena, {*host, host->width()});
      [[fallthrough]];
    default: return check::value_of_item(text, kind, arena);
  }
}

}  // namespace trawl::sources
