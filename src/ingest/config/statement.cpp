#include "ingest/config/statement.h"

#include "base/blanks.h"

namespace trawl::ingest {

StatementTree::StatementTree(pattern::ConfigStyle style, std::string_view text)
    : StatementTree(pattern::read_tree_lines(style, text)) {}

StatementTree::StatementTree(std::vector<pattern::TreeLine> lines) {
  std::erase_if(lines, [](const pattern::TreeLine& line) { return line.text.starts_with('#'); });
  std::vector<size_t> starts{0};
  starts.reserve(lines.size() + 1);
  tokens_.reserve(lines.size() * 4);
  for (const pattern::TreeLine& line : lines) {
    for (std::string_view rest = line.text; !rest.empty();) {
      tokens_.push_back({take_token(rest), line.number});
    }
    starts.push_back(tokens_.size());
  }
  statements_.resize(lines.size());
  for (size_t i = lines.size(); i-- > 0;) {
    size_t end = i + 1;
    while (end < lines.size() && lines[end].depth > lines[i].depth) {
      end += statements_[end].beneath.size() + 1;
    }
    statements_[i] = {Words(std::span(tokens_).subspan(starts[i], starts[i + 1] - starts[i])),
                      lines[i].number, std::span(statements_).subspan(i + 1, end - i - 1)};
  }
}

void StatementTree::nest_flat_blocks(const Test& opens, const Test& ends) {
  const auto after = [&](size_t i) { return i + statements_[i].beneath.size() + 1; };
  for (size_t i = 0; i < statements_.size(); i = after(i)) {
    if (!statements_[i].beneath.empty() || !opens(statements_[i])) continue;
    size_t end = i + 1;
    while (end < statements_.size() && !ends(statements_[end])) end = after(end);
    statements_[i].beneath = std::span(statements_).subspan(i + 1, end - i - 1);
  }
}

}  // namespace trawl::ingest
