#include "pattern/regex_facts.h"

#include <algorithm>

namespace trawl::pattern {
namespace {

using Node = RegexNode;

constexpr size_t kEdge = RegexFacts::kEdge;
constexpr uint8_t kEveryPlace = (1 << kEdge) - 1;

/// Any bytes from 128 up may stand for a character past ASCII, and for the SUB of a stray byte.
RegexFacts one_character_of(const CharSet& set) {
  RegexFacts facts{.shortest = 1, .lengths = 0b10};
  for (const CharSet::Range range : set.ranges()) {
    for (char32_t c = range.first; c <= range.last && c < 128; ++c) facts.front[c] = 1;
    if (range.last < 128 && facts.front[kStrayByte] == 0) continue;
    std::fill(facts.front.begin() + 128, facts.front.end(), kEveryPlace);
    facts.lengths = kEveryPlace & ~1;
  }
  facts.back = facts.front;
  return facts;
}

/// The places that `places` come to, after a piece with any of `lengths`.
uint8_t shifted(uint8_t places, uint8_t lengths) {
  unsigned result = 0;
#pragma GCC unroll 4
  for (size_t length = 0; length < kEdge; ++length) result |= places * (lengths & 1U << length);
  return result & kEveryPlace;
}

RegexFacts followed_by(const RegexFacts& a, const RegexFacts& b) {
  RegexFacts both{a.shortest + b.shortest, shifted(b.lengths, a.lengths)};
  for (size_t byte = 0; byte < both.front.size(); ++byte) {
    both.front[byte] = a.front[byte] | shifted(b.front[byte], a.lengths);
    both.back[byte] = b.back[byte] | shifted(a.back[byte], b.lengths);
  }
  return both;
}

RegexFacts either(RegexFacts a, const RegexFacts& b) {
  a.shortest = std::min(a.shortest, b.shortest);
  a.lengths |= b.lengths;
  for (size_t byte = 0; byte < a.front.size(); ++byte) {
    a.front[byte] |= b.front[byte];
    a.back[byte] |= b.back[byte];
  }
  return a;
}

/// Rounds after the first kEdge change nothing at the edges.
RegexFacts repeated(const RegexFacts& body, uint32_t least, uint32_t most) {
  const RegexFacts optional = either(body, {});
  RegexFacts facts;
  for (size_t round = 0; round < std::min<size_t>(most, kEdge); ++round) {
    facts = followed_by(facts, round < least ? body : optional);
  }
  facts.shortest = std::min(body.shortest, kLongestBytes) * least;
  return facts;
}

}  // namespace

RegexFacts facts_of(const Node& node) {
  const auto any_text = [](uint32_t least) {
    return repeated(one_character_of(CharSet().complement()), least, kUnbounded);
  };
  RegexFacts facts;
  switch (node.form) {
    case Node::kSet: return one_character_of(node.set);
    case Node::kLineBreak: return any_text(1);
    case Node::kBackReference: return any_text(0);
    case Node::kSequence:
    case Node::kCapture:
    case Node::kAtomic:
      for (const Node& part : node.parts) facts = followed_by(facts, facts_of(part));
      return facts;
    case Node::kAlternatives:
      facts = {.shortest = SIZE_MAX, .lengths = 0};
      for (const Node& part : node.parts) facts = either(facts, facts_of(part));
      return facts;
    case Node::kRepeat: return repeated(facts_of(node.parts[0]), node.least, node.most);
    default: return facts;
  }
}

bool always_captures(const Node& node, const std::vector<uint32_t>& groups) {
  const auto captures = [&](const Node& part) { return always_captures(part, groups); };
  if (node.form == Node::kCapture && std::ranges::binary_search(groups, node.group)) return true;
  if (node.form == Node::kAlternatives) return std::ranges::all_of(node.parts, captures);
  if (node.negated || (node.form == Node::kRepeat && node.least == 0)) return false;
  return std::ranges::any_of(node.parts, captures);
}

bool uses_any(const Node& node, std::initializer_list<Node::Form> forms) {
  return std::ranges::count(forms, node.form) > 0 ||
         std::ranges::any_of(node.parts, [&](const Node& part) { return uses_any(part, forms); });
}

}  // namespace trawl::pattern
