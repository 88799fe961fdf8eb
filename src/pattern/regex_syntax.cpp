#include "pattern/regex_syntax.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "pattern/regex_reader.h"

namespace trawl::pattern {
namespace {

using Node = RegexNode;

Node around(Node outer, Node part) {
  outer.parts.push_back(std::move(part));
  return outer;
}

/// A sequence or choice of one part is that part.
Node simplified(Node node) { return std::move(node.parts.size() == 1 ? node.parts[0] : node); }

class RegexParser {
 public:
  explicit RegexParser(std::string_view body) : in_(body) {}

  RegexSyntax parse() && {
    syntax_.root = alternatives();
    if (!in_.rest().empty()) throw SyntaxError{"this `)` has no `(`", in_.offset()};
    if (highest_reference_ > syntax_.groups) {
      throw SyntaxError{"there is no such group to refer back to", highest_reference_offset_};
    }
    return std::move(syntax_);
  }

 private:
  struct Flags {
    bool any_case = false;
    bool multi_line = false;
    bool dot_all = false;
  };

  /// A field of one side may be captured again on another.
  Node alternatives() {
    Node node{Node::kAlternatives};
    const size_t outer = fields_in_reach_.size();
    std::vector<size_t> of_all_sides;
    do {
      node.parts.push_back(sequence());
      of_all_sides.insert(of_all_sides.end(), fields_in_reach_.begin() + outer,
                          fields_in_reach_.end());
      fields_in_reach_.resize(outer);
    } while (in_.take("|"));
    fields_in_reach_.insert(fields_in_reach_.end(), of_all_sides.begin(), of_all_sides.end());
    return simplified(std::move(node));
  }

  Node sequence() {
    Node node{Node::kSequence};
    while (!in_.rest().empty() && !in_.rest().starts_with('|') && !in_.rest().starts_with(')')) {
      if (in_.take("\\Q")) {
        add_quoted(node);
      } else if (!take_flag_setting()) {
        node.parts.push_back(repeated(atom()));
      }
    }
    return simplified(std::move(node));
  }

  void add_quoted(Node& sequence) {
    while (!in_.rest().empty() && !in_.take("\\E")) {
      const char32_t c = in_.take_character();
      const CharSet set{{c, c}};
      sequence.parts.push_back({Node::kSet, flags_.any_case ? set.in_both_cases() : set});
    }
    if (!sequence.parts.empty()) sequence.parts.back() = repeated(std::move(sequence.parts.back()));
  }

  Node repeated(Node part) {
    std::optional<Node> repeat = take_quantifier();
    if (!repeat) return part;
    repeat->lazy = in_.take("?");
    const bool possessive = !repeat->lazy && in_.take("+");
    Node node = around(std::move(*repeat), std::move(part));
    return possessive ? around({Node::kAtomic}, std::move(node)) : std::move(node);
  }

  /// A `{` that opens no count is an ordinary character.
  std::optional<Node> take_quantifier() {
    if (in_.take("*")) return Node{.form = Node::kRepeat, .least = 0, .most = kUnbounded};
    if (in_.take("+")) return Node{.form = Node::kRepeat, .least = 1, .most = kUnbounded};
    if (in_.take("?")) return Node{.form = Node::kRepeat, .least = 0, .most = 1};
    const size_t start = in_.offset();
    const auto least = in_.take("{") ? in_.take_number() : std::nullopt;
    const auto most = least && in_.take(",") ? in_.take_number().value_or(kUnbounded) : least;
    if (!least || !in_.take("}")) {
      in_.rewind(start);
      return std::nullopt;
    }
    if ((*most == kUnbounded ? *least : *most) > kLargestRepeatCount) {
      throw SyntaxError{fmt::format("a count cannot be above {}", kLargestRepeatCount), start};
    }
    if (*most < *least) throw SyntaxError{"the larger count must come second", start};
    return Node{.form = Node::kRepeat, .least = *least, .most = *most};
  }

  Node atom() {
    const size_t start = in_.offset();
    if (take_quantifier()) throw SyntaxError{"there is nothing here to repeat", start};
    if (in_.take("(")) return group(start);
    if (in_.take(".")) {
      return {Node::kSet,
              (flags_.dot_all ? CharSet() : CharSet{{'\n', '\n'}, {'\r', '\r'}}).complement()};
    }
    if (in_.take("^")) return {flags_.multi_line ? Node::kLineStart : Node::kTextStart};
    if (in_.take("$")) return {flags_.multi_line ? Node::kLineEnd : Node::kTextEnd};
    if (in_.take("\\A")) return {Node::kTextStart};
    if (in_.take("\\z")) return {Node::kTextEnd};
    if (in_.take("\\b")) return {Node::kWordBoundary};
    if (in_.take("\\B")) return {.form = Node::kWordBoundary, .negated = true};
    if (in_.take("\\R")) return {Node::kLineBreak};
    if (const auto number = take_reference()) return reference(*number, start);
    return {Node::kSet, in_.take_set(flags_.any_case)};
  }

  /// `\1`, or `\k<name>` for an earlier group.
  std::optional<uint32_t> take_reference() {
    const size_t start = in_.offset();
    if (in_.take("\\k<")) {
      const auto field = std::ranges::find(syntax_.fields, in_.take_word(), &RegexField::name);
      return field != syntax_.fields.end() && in_.take(">") ? field->groups.back() : kUnbounded;
    }
    const auto number = in_.take("\\") && !in_.rest().starts_with('0') ? in_.take_number()  //
                                                                       : std::nullopt;
    if (!number) in_.rewind(start);
    return number;
  }

  Node reference(uint32_t group, size_t offset) {
    if (group > highest_reference_) {
      highest_reference_ = group;
      highest_reference_offset_ = offset;
    }
    return {.form = Node::kBackReference, .group = group, .any_case = flags_.any_case};
  }

  Node group(size_t open) {
    if (++depth_ > kDeepestRegex) {
      throw SyntaxError{fmt::format("groups cannot nest more than {} deep", kDeepestRegex), open};
    }
    const Flags outer = flags_;
    Node node = group_head(open);
    node.parts.push_back(alternatives());
    if (!in_.take(")")) throw SyntaxError{"this `(` has no `)`", open};
    flags_ = outer;
    --depth_;
    return node.form == Node::kSequence ? simplified(std::move(node)) : std::move(node);
  }

  Node group_head(size_t open) {
    if (!in_.take("?")) return capture(std::to_string(syntax_.groups + 1), "String", open);
    if (in_.take("=")) return {Node::kLookAhead};
    if (in_.take("!")) return {.form = Node::kLookAhead, .negated = true};
    if (in_.take("<=")) return {Node::kLookBehind};
    if (in_.take("<!")) return {.form = Node::kLookBehind, .negated = true};
    if (in_.take(">")) return {Node::kAtomic};
    if (in_.take("<") || in_.take("P<")) return named_capture(open);
    flags_ = take_flags();
    if (!in_.take(":")) throw SyntaxError{"this kind of group or flag is not supported", open};
    return {Node::kSequence};
  }

  /// `(?i)` and the like, which hold to the end of the group around them.
  bool take_flag_setting() {
    const size_t start = in_.offset();
    if (!in_.take("(?")) return false;
    const Flags flags = take_flags();
    if (in_.take(")")) {
      flags_ = flags;
      return true;
    }
    in_.rewind(start);
    return false;
  }

  Flags take_flags() {
    Flags flags = flags_;
    for (bool on = true;;) {
      if (in_.take("i")) {
        flags.any_case = on;
      } else if (in_.take("m")) {
        flags.multi_line = on;
      } else if (in_.take("s")) {
        flags.dot_all = on;
      } else if (on && in_.take("-")) {
        on = false;
      } else {
        return flags;
      }
    }
  }

  Node named_capture(size_t open) {
    const std::string_view name = in_.take_word();
    const std::string_view type = in_.take(":") ? in_.take_word() : "String";
    if (name.empty() || std::isdigit(name[0]) != 0 || !in_.take(">")) {
      throw SyntaxError{"a named group starts `(?<name>` or `(?<name:Type>`", open};
    }
    return capture(std::string(name), type, open);
  }

  Node capture(const std::string& name, std::string_view type, size_t open) {
    if (++syntax_.groups > kMostRegexGroups) {
      throw SyntaxError{fmt::format("a regex cannot have over {} groups", kMostRegexGroups), open};
    }
    const TokenKind* kind = token_kind_for_type(type);
    if (kind == nullptr) {
      throw SyntaxError{
          fmt::format("a group cannot have the type `{}`; use String, Integer, Float, "
                      "IpAddress, IpSubnet or MacAddress",
                      type),
          open};
    }
    field_for(name, kind, open).groups.push_back(syntax_.groups);
    return {.form = Node::kCapture, .group = syntax_.groups};
  }

  RegexField& field_for(const std::string& name, const TokenKind* kind, size_t open) {
    std::vector<RegexField>& fields = syntax_.fields;
    const size_t index = std::ranges::find(fields, name, &RegexField::name) - fields.begin();
    if (index == fields.size()) fields.push_back({name, kind});
    if (std::ranges::count(fields_in_reach_, index) > 0) {
      throw SyntaxError{fmt::format("`{}` may be used again only on another side of a `|`", name),
                        open};
    }
    if (fields[index].kind != kind) {
      throw SyntaxError{fmt::format("`{}` has another type earlier in this regex", name), open};
    }
    fields_in_reach_.push_back(index);
    return fields[index];
  }

  RegexReader in_;
  RegexSyntax syntax_;
  Flags flags_;
  int depth_ = 0;
  std::vector<size_t> fields_in_reach_;  ///< Those that a match may have captured by here.
  uint32_t highest_reference_ = 0;
  size_t highest_reference_offset_ = 0;
};

}  // namespace

RegexSyntax parse_regex(std::string_view body) { return RegexParser(body).parse(); }

}  // namespace trawl::pattern
