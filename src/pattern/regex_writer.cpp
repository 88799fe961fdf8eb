#include "pattern/regex_writer.h"

#include <fmt/core.h>

namespace trawl::pattern {
namespace {

using Node = RegexNode;

std::string spell_character(char32_t c) { return fmt::format("\\x{{{:x}}}", uint32_t{c}); }

}  // namespace

CharSet RegexWriter::rare_line_breaks() { return {{'\v', '\f'}, {0x85, 0x85}, {0x2028, 0x2029}}; }

std::string RegexWriter::spell_set(const CharSet& set) const {
  const std::vector<CharSet::Range>& ranges = set.ranges();
  if (ranges.empty()) return R"([^\x{0}-\x{10ffff}])";
  if (ranges.size() == 1 && ranges[0].first == ranges[0].last) {
    return spell_character(ranges[0].first);
  }
  std::string text = "[";
  for (const CharSet::Range range : ranges) {
    text += spell_character(range.first) + '-' + spell_character(range.last);
  }
  return text + ']';
}

std::string RegexWriter::unit(const Node& node) {
  if (node.form == Node::kSet || node.form == Node::kCapture) return spell(node);
  return "(?:" + spell(node) + ')';
}

std::string RegexWriter::spell(const Node& node) {
  const char sign = node.negated ? '!' : '=';
  switch (node.form) {
    case Node::kSet: return spell_set(node.set);
    case Node::kSequence: return spell_parts(node, "");
    case Node::kAlternatives: return "(?:" + spell_parts(node, "|") + ')';
    case Node::kCapture: return '(' + spell(node.parts[0]) + ')';
    case Node::kRepeat: return spell_repeat(node);
    case Node::kAtomic: return "(?>" + spell(node.parts[0]) + ')';
    case Node::kLookAhead: return fmt::format("(?{}{})", sign, spell(node.parts[0]));
    case Node::kLookBehind: {
      // Only its outermost alternatives may differ in length.
      const Node& body = node.parts[0];
      const bool several = body.form == Node::kAlternatives;
      return fmt::format("(?<{}{})", sign, several ? spell_parts(body, "|") : spell(body));
    }
    case Node::kBackReference:
      return fmt::format("(?{}:\\g{{{}}})", node.any_case ? "i" : "", node.group);
    case Node::kTextStart: return "\\A";
    case Node::kTextEnd: return "\\z";
    case Node::kWordBoundary: return node.negated ? "\\B" : "\\b";
    default: return spell_line_form(node.form);
  }
}

std::string RegexWriter::spell_parts(const Node& node, std::string_view separator) {
  std::string text;
  for (const Node& part : node.parts) {
    if (&part != node.parts.data()) text += separator;
    text += spell(part);
  }
  return text;
}

std::string RegexWriter::spell_repeat(const Node& node) {
  const std::string most = node.most == kUnbounded ? "" : std::to_string(node.most);
  return fmt::format("{}{{{},{}}}{}", unit(node.parts[0]), node.least, most, node.lazy ? "?" : "");
}

}  // namespace trawl::pattern
