#include "ingest/model/number_set.h"

#include <algorithm>

#include "base/number_text.h"

namespace trawl::ingest {

void NumberSet::add(NumberRange range) {
  if (range.first > range.last) return;
  const auto first = std::ranges::partition_point(
      ranges_, [&](const NumberRange& held) { return held.last + 1 < range.first; });
  auto last = first;
  for (; last != ranges_.end() && last->first <= range.last + 1; ++last) {
    range = {std::min(range.first, last->first), std::max(range.last, last->last)};
  }
  ranges_.insert(ranges_.erase(first, last), range);
}

void NumberSet::add(const NumberSet& other) {
  for (const NumberRange range : other.ranges_) add(range);
}

void NumberSet::remove(const NumberSet& other) {
  std::vector<NumberRange> kept;
  auto gap = other.ranges_.begin();
  for (NumberRange rest : ranges_) {
    for (; gap != other.ranges_.end() && gap->first <= rest.last; ++gap) {
      if (gap->first > rest.first) kept.push_back({rest.first, gap->first - 1});
      rest.first = std::max(rest.first, gap->last + 1);
      if (gap->last > rest.last) break;
    }
    if (rest.first <= rest.last) kept.push_back(rest);
  }
  ranges_ = std::move(kept);
}

bool NumberSet::contains(uint32_t number) const {
  const auto found = std::ranges::lower_bound(ranges_, number, {}, &NumberRange::last);
  return found != ranges_.end() && found->first <= number;
}

std::optional<NumberSet> parse_vlans(std::string_view text) {
  // Some platforms print 4095 or 4096 as the end of "all".
  constexpr int64_t kLastPrinted = 4096;
  NumberSet vlans;
  while (!text.empty()) {
    const std::string_view item = text.substr(0, text.find_first_of(", \t"));
    text.remove_prefix(std::min(item.size() + 1, text.size()));
    if (item.empty()) continue;
    const size_t dash = item.find('-');
    const auto first = parse_integer(item.substr(0, dash));
    const auto last = dash == item.npos ? first : parse_integer(item.substr(dash + 1));
    if (!first || !last || *first < 1 || *first > *last || *last > kLastPrinted) {
      return std::nullopt;
    }
    vlans.add(NumberRange{static_cast<uint32_t>(*first), std::min<uint32_t>(*last, kLastVlan)});
  }
  if (vlans.empty()) return std::nullopt;
  return vlans;
}

}  // namespace trawl::ingest
