#pragma once

#include <bitset>

#include "pattern/regex_syntax.h"

namespace trawl::pattern {

/// What is true of every text that a regex matches.
struct RegexFacts {
  size_t shortest = 0;  ///< No match has fewer bytes.
  std::bitset<256> first_bytes;
  std::bitset<256> last_bytes;

  /// False only if the regex cannot match the whole of `text`.
  bool may_match_whole(std::string_view text) const {
    if (text.size() < shortest) return false;
    return text.empty() || (first_bytes[static_cast<uint8_t>(text.front())] &&
                            last_bytes[static_cast<uint8_t>(text.back())]);
  }
};

RegexFacts facts_of(const RegexNode& node);

/// Whether one of `groups` takes part in every match.
bool always_captures(const RegexNode& node, const std::vector<uint32_t>& groups);

/// Whether any part of `node` has one of the forms.
bool uses_any(const RegexNode& node, std::initializer_list<RegexNode::Form> forms);

}  // namespace trawl::pattern
