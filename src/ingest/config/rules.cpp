#include "ingest/config/rules.h"

namespace trawl::ingest {

std::optional<NumberSet> Reading::vlans(const Statement& statement, std::string_view list) const {
  std::optional<NumberSet> set = parse_vlans(list);
  if (!set) report(statement, "expected a list of VLANs from 1 to 4094");
  return set;
}

std::optional<size_t> PatternTable::find(Match& match, std::string& complaint) const {
  const std::string_view first = match.statement.words.peek();
  for (size_t i = 0; i < patterns_.size(); ++i) {
    if (!patterns_[i].may_start(first)) continue;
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
