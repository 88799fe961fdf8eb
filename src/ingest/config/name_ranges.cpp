#include "ingest/config/name_ranges.h"

#include <algorithm>

#include "base/number_text.h"
#include "ingest/config/words.h"
#include "ingest/model/interface_name.h"

namespace trawl::ingest {
namespace {

using Names = std::vector<std::string>;

std::string_view stem_of(std::string_view name) {
  return name.substr(0, name.size() - trailing_number(name).size());
}

/// Where a range's hyphen is, which unlike that of `Port-channel1` follows a digit.
size_t find_hyphen(std::string_view item) {
  const size_t digit = item.find_first_of("0123456789");
  return digit == item.npos ? digit : item.find('-', digit);
}

}  // namespace

std::optional<Names> names_between(std::string_view first, std::string_view last) {
  const auto from = parse_integer(trailing_number(first));
  const auto to = parse_integer(trailing_number(last));
  if (!from || !to || *from > *to || static_cast<size_t>(*to - *from) >= kLongestRange ||
      !stem_of(first).ends_with(stem_of(last))) {
    return std::nullopt;
  }
  Names names;
  for (int64_t step = 0; step <= *to - *from; ++step) {
    names.push_back(std::string(stem_of(first)) + std::to_string(*from + step));
  }
  return names;
}

std::optional<Names> names_in_list(std::string_view list) {
  Names names;
  while (!list.empty()) {
    std::string item(list.substr(0, list.find(',')));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
    if (starts_with_digit(item) && !names.empty()) {
      const std::string_view before = names.back();
      const bool whole_position = item.find('/') != item.npos;
      item.insert(0, whole_position ? before.substr(0, before.find_first_of("0123456789"))
                                    : stem_of(before));
    }
    const size_t hyphen = find_hyphen(item);
    const auto some = hyphen == item.npos
                          ? Names{item}
                          : names_between(item.substr(0, hyphen), item.substr(hyphen + 1));
    if (item.empty() || !some || names.size() + some->size() > kLongestRange) return std::nullopt;
    names.insert(names.end(), some->begin(), some->end());
  }
  return names;
}

std::optional<Names> names_in_brackets(std::string_view pattern) {
  Names names{""};
  while (!pattern.empty()) {
    const bool list = pattern.starts_with('[');
    const size_t end = pattern.find(list ? ']' : '[');
    if (list && end == pattern.npos) return std::nullopt;
    const auto pieces = list ? names_in_list(pattern.substr(1, end - 1))
                             : Names{std::string(pattern.substr(0, end))};
    if (!pieces || names.size() * pieces->size() > kLongestRange) return std::nullopt;
    Names longer;
    for (const std::string& start : names) {
      for (const std::string& piece : *pieces) longer.push_back(start + piece);
    }
    names = std::move(longer);
    pattern.remove_prefix(list ? end + 1 : std::min(end, pattern.size()));
  }
  return names;
}

}  // namespace trawl::ingest
