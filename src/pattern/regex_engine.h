#pragma once

#include <cstddef>

namespace trawl::pattern {

// What the two regex engines have in common. Each takes only valid UTF-8.

enum class Anchoring { kSearch, kWhole };

/// Where a group matched, in bytes. Group 0 is the whole match.
struct GroupSpan {
  static constexpr size_t kAbsent = ~size_t{0};

  size_t start = kAbsent;
  size_t end = kAbsent;
};

enum class Outcome { kNoMatch, kMatch, kGaveUp };

}  // namespace trawl::pattern
