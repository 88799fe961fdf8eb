#include "ingest/config/rules.h"
#include <algorithm>

namespace trawl::ingest {

std::optional<NumberSet> Reading::vlans(const Statement& statement, std::string_view list) const {
  std::optional<NumberSet> set = parse_vlans(list);
  if (!set) report(statement, "expected a list of VLANs from 1 to 4094");
  return set;
}

void add_block_lines(SourceLines& lines, const Statement& block) {
  lines.push_back(block.line);
  if (std::ranges::count(block.beneath, block.line, &Statement::line) == 0) return;
  for (const Statement& each : block.beneath) add_line(lines, each.line);
}

void PatternTable::add(std::string_view pattern) {
  const StatementPattern& added = patterns_.emplace_back(pattern);
  for (size_t first = 0; first < candidates_.size(); ++first) {
    if (added.may_start(first)) candidates_[first].push_back(patterns_.size() - 1);
  }
}

std::optional<size_t> PatternTable::find(Match& match, std::string& complaint) const {
  for (const size_t i : candidates_[StatementPattern::word_class(match.statement.words.peek())]) {
    if (patterns_[i].match(match, complaint) == StatementPattern::Fit::kYes) return i;
  }
  return std::nullopt;
}

bool PatternTable::covers(const Statement& statement) const {
  Match match{statement};
  std::string complaint;
  return find(match, complaint) || !complaint.empty();
}

}  // namespace trawl::ingest
