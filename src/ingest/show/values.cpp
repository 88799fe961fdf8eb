#include "ingest/show/values.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "base/blanks.h"
#include "base/number_text.h"
#include "ingest/show/shapes.h"
#include "value/address.h"

namespace trawl::ingest::show {
namespace {

constexpr int64_t kMinute = 60;
constexpr int64_t kHour = 60 * kMinute;
constexpr int64_t kDay = 24 * kHour;

char lower(char c) { return is_letter(c) ? static_cast<char>(c | 0x20) : c; }

/// Takes the next run of `characters` that starts with a digit, and what precedes it, off `text`.
std::string_view take_figure(std::string_view& text, std::string_view characters) {
  text.remove_prefix(std::ranges::find_if(text, is_digit) - text.begin());
  const std::string_view figure = text.substr(0, text.find_first_not_of(characters));
  text = trim_start(text.substr(figure.size()));
  return figure;
}

int64_t seconds_in(std::string_view unit, bool after_time_mark) {
  if (is_among(unit, "mo*") || (unit.starts_with('M') && !after_time_mark)) return 30 * kDay;
  switch (unit.empty() ? 's' : lower(unit[0])) {
    case 'y': return 365 * kDay;
    case 'w': return 7 * kDay;
    case 'd': return kDay;
    case 'h': return kHour;
    case 'm': return kMinute;
    default: return 1;
  }
}

}  // namespace

std::optional<int64_t> parse_duration(std::string_view text) {
  constexpr double kLargest = 1e10;
  std::optional<int64_t> total;
  const size_t time_mark = text.starts_with('P') ? text.find('T') : 0;
  for (std::string_view rest = text, figure;
       !(figure = take_figure(rest, "0123456789:.")).empty();) {
    double count = 0;
    for (std::string_view part; !(part = take_figure(figure, "0123456789.")).empty();) {
      count = count * kMinute + parse_decimal(part).value_or(0);
    }
    if (count > kLargest) return std::nullopt;
    const bool after_mark = text.size() - rest.size() > time_mark;
    total = total.value_or(0) + static_cast<int64_t>(count) * seconds_in(rest, after_mark);
  }
  return total;
}

std::optional<int64_t> parse_speed(std::string_view text) {
  constexpr double kThousand = 1000;
  constexpr double kLargest = 1e9;
  double speed = parse_decimal(take_figure(text, "0123456789.")).value_or(0);
  if (is_among(text, "t*")) speed *= kThousand * kThousand;
  if (is_among(text, "g*")) speed *= kThousand;
  if (is_among(text, "k*")) speed /= kThousand;
  if (is_among(text, "b*")) speed /= kThousand * kThousand;
  if (speed < 1 || speed > kLargest) return std::nullopt;
  return std::llround(speed);
}

std::optional<int64_t> parse_prefix_length(std::string_view text) {
  if (const std::optional<IpAddress> mask = parse_ip_address(text); mask && !mask->v6) {
    const auto bits = static_cast<uint32_t>(mask->bits);
    if (std::countl_one(bits) != std::popcount(bits)) return std::nullopt;
    return std::popcount(bits);
  }
  return parse_integer(text.substr(text.rfind('/') + 1));
}

Constant meaning_of(std::string_view text, std::span<const Meaning> meanings) {
  for (const auto& [words, constant] : meanings) {
    if (is_among(text, words)) return constant;
  }
  return {};
}

bool is_among(std::string_view text, std::string_view words) {
  if (text.empty()) return false;
  const char initial = lower(text[0]);
  for (size_t at = words.find(initial); at != words.npos; at = words.find(initial, at + 1)) {
    if (at > 0 && words[at - 1] != ' ') continue;
    std::string_view word = words.substr(at, words.find(' ', at) - at);
    const bool open = word.ends_with('*');
    if (open) word.remove_suffix(1);
    if (std::ranges::equal(open ? text.substr(0, word.size()) : text, word, {}, lower)) return true;
  }
  return words == "*";
}

}  // namespace trawl::ingest::show
