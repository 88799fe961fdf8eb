#include "pattern/char_set.h"

#include <algorithm>

namespace trawl::pattern {

CharSet::CharSet(std::vector<Range> ranges) {
  const auto append = [&](char32_t first, char32_t last) {
    if (first > last) return;
    if (ranges_.empty() || first > ranges_.back().last + 1) return ranges_.push_back({first, last});
    ranges_.back().last = std::max(ranges_.back().last, last);
  };
  std::ranges::sort(ranges, {}, &Range::first);
  for (const Range range : ranges) append(range.first, std::min<char32_t>(range.last, 0xd7ff));
  for (const Range range : ranges) append(std::max<char32_t>(range.first, 0xe000), range.last);
}

bool CharSet::contains(char32_t c) const {
  return std::ranges::any_of(ranges_, [&](Range r) { return c >= r.first && c <= r.last; });
}

CharSet CharSet::complement() const {
  std::vector<Range> gaps;
  char32_t next = 0;
  for (const Range range : ranges_) {
    if (range.first > next) gaps.push_back({next, range.first - 1});
    next = range.last + 1;
  }
  gaps.push_back({next, kLastCharacter});
  return CharSet(std::move(gaps));
}

CharSet CharSet::without(const CharSet& other) const {
  std::vector<Range> unwanted = complement().ranges_;
  unwanted.insert(unwanted.end(), other.ranges_.begin(), other.ranges_.end());
  return CharSet(std::move(unwanted)).complement();
}

CharSet CharSet::in_both_cases() const {
  std::vector<Range> ranges = ranges_;
  for (const Range range : ranges_) {
    for (const Range letters : {Range{'A', 'Z'}, Range{'a', 'z'}}) {
      const char32_t first = std::max(range.first, letters.first);
      const char32_t last = std::min(range.last, letters.last);
      if (first <= last) ranges.push_back({first ^ 0x20, last ^ 0x20});
    }
  }
  return CharSet(std::move(ranges));
}

}  // namespace trawl::pattern
