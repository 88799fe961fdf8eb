#pragma once

#include <initializer_list>
#include <vector>

namespace trawl::pattern {

/// A set of Unicode characters. It never holds a surrogate.
class CharSet {
 public:
  struct Range {
    char32_t first;
    char32_t last;
  };

  CharSet() = default;
  CharSet(std::initializer_list<Range> ranges) : CharSet(std::vector<Range>(ranges)) {}

  /// The ranges may overlap and come in any order.
  explicit CharSet(std::vector<Range> ranges);

  /// Ascending, and no two touch.
  const std::vector<Range>& ranges() const { return ranges_; }

  bool contains(char32_t c) const;
  CharSet complement() const;
  CharSet without(const CharSet& other) const;

  /// With the other case of each ASCII letter.
  CharSet in_both_cases() const;

 private:
  std::vector<Range> ranges_;
};

inline constexpr char32_t kLastCharacter = 0x10ffff;

}  // namespace trawl::pattern
