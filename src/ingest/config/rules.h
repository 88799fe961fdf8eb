#pragma once

#include "ingest/config/statement_pattern.h"
#include "ingest/model/device_model.h"
#include "ingest/model/problems.h"
#include "ingest/model/scope.h"

namespace trawl::ingest {

/// One configuration being read into a model.
struct Reading {
  DeviceModel& model;
  Problems& problems;
  Scope scope;
  bool cut_off = false;  ///< Whether the text stops before its end.

  void report(const Statement& statement, std::string_view reason) const {
    problems.at_line(statement.line, reason);
  }

  /// A list such as `1,5-9`. A malformed one is reported.
  std::optional<NumberSet> vlans(const Statement& statement, std::string_view list) const;
};

/// For a line that comes up again with each statement beneath it.
inline void add_line(SourceLines& lines, uint32_t line) {
  if (lines.empty() || lines.back() != line) lines.push_back(line);
}

/// For a block's heading. One that was unfolded from flat lines is not above them in the text.
void add_block_lines(SourceLines& lines, const Statement& block);

/// The patterns of a table, without their actions.
class PatternTable {
 public:
  void add(std::string_view pattern);

  /// The index of the first that fits. With none, `complaint` is set if one fits but for a value.
  std::optional<size_t> find(Match& match, std::string& complaint) const;

  /// Whether one fits, well or but for a value.
  bool covers(const Statement& statement) const;

 private:
  std::vector<StatementPattern> patterns_;
  /// By StatementPattern::word_class of a statement's first word, those that may fit it.
  std::array<std::vector<uint16_t>, StatementPattern::kWordClasses> candidates_;
};

/// A table of patterns, each with what to do on a match. The first that fits wins. A statement that
/// none fits is not modelled and is passed over, unless only a value is wrong: that is reported.
///
/// `Context` has a member `reading`.
template <class Context>
class Rules {
 public:
  struct Rule {
    std::string_view pattern;
    void (*action)(Context&, Match&) = nullptr;  ///< None for a form that tells nothing.
  };

  Rules(std::initializer_list<Rule> rules) : rules_(rules) {
    for (const Rule& rule : rules) patterns_.add(rule.pattern);
  }

  /// Whether the statement was one for this table.
  bool apply(Context& context, const Statement& statement) const {
    Match match{statement};
    std::string complaint;
    const std::optional<size_t> found = patterns_.find(match, complaint);
    if (found && rules_[*found].action != nullptr) rules_[*found].action(context, match);
    if (!found && !complaint.empty()) context.reading.report(statement, complaint);
    return found || !complaint.empty();
  }

  void apply_beneath(Context& context, const Statement& parent) const {
    parent.for_each_child([&](const Statement& child) { apply(context, child); });
  }

  bool covers(const Statement& statement) const { return patterns_.covers(statement); }

 private:
  std::vector<Rule> rules_;
  PatternTable patterns_;
};

}  // namespace trawl::ingest
