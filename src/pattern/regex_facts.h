#pragma once

#include <array>

#include "pattern/regex_syntax.h"

namespace trawl::pattern {

/// What a byte that is not part of a UTF-8 character is matched as: the control character SUB.
inline constexpr char kStrayByte = '\x1a';

/// What is true of every text that a regex matches.
struct RegexFacts {
  /// So many bytes at each end of a match are tracked.
  static constexpr size_t kEdge = 4;

  /// For each byte, bit i says whether it may stand i bytes in from one end.
  using Edge = std::array<uint8_t, 256>;

  size_t shortest = 0;  ///< No match has fewer bytes.
  uint8_t lengths = 1;  ///< Below kEdge, bit i says whether a match may have i bytes.
  Edge front{};
  Edge back{};

  /// False only if the regex cannot match the whole of `text`.
  bool may_match_whole(std::string_view text) const {
    if (text.size() < kEdge) return (lengths >> text.size() & 1) != 0;
    const auto* first = reinterpret_cast<const uint8_t*>(text.data());
    const uint8_t* last = first + text.size() - 1;
    unsigned fits = text.size() >= shortest ? 1 : 0;
#pragma GCC unroll 4
    for (size_t i = 0; i < kEdge; ++i) fits &= (front[first[i]] & back[*(last - i)]) >> i;
    return fits != 0;
  }
};

RegexFacts facts_of(const RegexNode& node);

/// Whether one of `groups` takes part in every match.
bool always_captures(const RegexNode& node, const std::vector<uint32_t>& groups);

/// Whether any part of `node` has one of the forms.
bool uses_any(const RegexNode& node, std::initializer_list<RegexNode::Form> forms);

}  // namespace trawl::pattern
