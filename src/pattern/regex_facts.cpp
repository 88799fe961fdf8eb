#include "pattern/regex_facts.h"

#include <algorithm>

namespace trawl::pattern {
namespace {

using Node = RegexNode;

/// Every byte from 128 up is allowed, so that text which is not UTF-8 needs no special care.
RegexFacts one_character_of(const CharSet& set) {
  std::bitset<256> bytes;
  bytes = bytes.set() << 128;
  for (const CharSet::Range range : set.ranges()) {
    for (char32_t c = range.first; c <= range.last && c < 128; ++c) bytes.set(c);
  }
  return {1, bytes, bytes};
}

RegexFacts followed_by(RegexFacts front, const RegexFacts& back) {
  if (front.shortest == 0) front.first_bytes |= back.first_bytes;
  front.last_bytes = back.shortest == 0 ? front.last_bytes | back.last_bytes : back.last_bytes;
  front.shortest += back.shortest;
  return front;
}

RegexFacts either(const RegexFacts& a, const RegexFacts& b) {
  return {std::min(a.shortest, b.shortest), a.first_bytes | b.first_bytes,
          a.last_bytes | b.last_bytes};
}

}  // namespace

RegexFacts facts_of(const Node& node) {
  RegexFacts facts;
  switch (node.form) {
    case Node::kSet: return one_character_of(node.set);
    case Node::kLineBreak: return one_character_of({{'\n', '\r'}});
    case Node::kBackReference: return either(facts, one_character_of(CharSet().complement()));
    case Node::kSequence:
    case Node::kCapture:
    case Node::kAtomic:
      for (const Node& part : node.parts) facts = followed_by(facts, facts_of(part));
      return facts;
    case Node::kAlternatives:
      facts.shortest = SIZE_MAX;
      for (const Node& part : node.parts) facts = either(facts, facts_of(part));
      return facts;
    case Node::kRepeat:
      facts = facts_of(node.parts[0]);
      facts.shortest = std::min(facts.shortest, kLongestBytes) * node.least;
      return facts;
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
