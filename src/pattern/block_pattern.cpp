#include "pattern/block_pattern.h"

#include <fmt/core.h>

#include <algorithm>

#include "base/blanks.h"
#include "base/error.h"
#include "pattern/config_tree.h"
#include "pattern/line_types.h"

namespace trawl::pattern {
namespace {

using Line = BlockPattern::Line;

std::vector<TreeLine> nested_lines(std::string_view body) {
  try {
    return read_tree_lines(ConfigStyle::kPlain, body);
  } catch (const Error& too_deep) {
    throw SyntaxError{fmt::format("in this pattern, {}", too_deep.what()), 0};
  }
}

/// `decide_yields` is given each line's terms.
template <class DecideYields>
std::shared_ptr<BlockPattern> parse_block(std::string_view body, DecideYields decide_yields) {
  std::vector<Line> lines;
  for (const TreeLine& line : nested_lines(body)) {
    Term terms = parse_line(line.text, line.text.data() - body.data());
    decide_yields(terms);
    lines.push_back({LinePattern(std::move(terms), std::string(line.text)), line.depth});
  }
  return std::make_shared<BlockPattern>(fmt::format("```{}```", body), std::move(lines));
}

}  // namespace

BlockPattern::BlockPattern(std::string text, std::vector<Line> lines)
    : text_(std::move(text)), lines_(std::move(lines)) {
  std::vector<size_t> open;
  for (size_t i = 0; i < lines_.size(); ++i) {
    open.resize(lines_[i].depth);
    lines_[i].parent = open.empty() ? kTopLevel : open.back();
    for (const size_t ancestor : open) ++lines_[ancestor].size;
    open.push_back(i);
  }
}

std::shared_ptr<const BlockPattern> BlockPattern::without_captures(std::string_view body) {
  TypePool types;
  FieldList fields;
  return parse_block(body, [&](Term& line) {
    Term checked = line;
    type_block_line(checked, fields, types);
    line.yield = Term::kRecord;
  });
}

std::shared_ptr<const BlockPattern> BlockPattern::with_words(
    const LinePattern::Rewrite& rewrite) const {
  std::vector<Line> lines;
  std::string text = "```\n";
  bool changed = false;
  for (const Line& line : lines_) {
    lines.push_back({line.pattern.with_words(rewrite), line.depth});
    changed |= lines.back().pattern.written() != line.pattern.written();
    text += fmt::format("{:{}}{}\n", "", 2 * line.depth, lines.back().pattern.written());
  }
  auto rewritten = std::make_shared<BlockPattern>(changed ? text + "```" : text_, std::move(lines));
  rewritten->layout = layout;
  return rewritten;
}

CompiledLiteral compile_line_pattern(std::string_view body, TypePool& types) {
  if (const size_t end = body.find('\n'); end != body.npos) {
    throw SyntaxError{"a line pattern must stay on one line; a block goes between ```", end};
  }
  Term terms = parse_line(body, 0);
  const TypeRef captures = type_lone_line(terms, types);
  std::vector<Line> lines;
  lines.push_back({LinePattern(std::move(terms), std::string(trim(body)))});
  return {std::make_shared<BlockPattern>(fmt::format("`{}`", body), std::move(lines)), captures};
}

CompiledLiteral compile_block_pattern(std::string_view body, TypePool& types) {
  FieldList fields;
  auto pattern = parse_block(body, [&](Term& line) { type_block_line(line, fields, types); });
  if (pattern->lines().empty()) throw SyntaxError{"a block pattern needs at least one line", 0};
  return {std::move(pattern), std::move(fields).record(types)};
}

}  // namespace trawl::pattern
