#include "ingest/show/text_rows.h"

#include "base/blanks.h"

namespace trawl::ingest::show {
namespace {

constexpr std::string_view kUnreadReason = "this looks like a row of the table, but cannot be read";

std::string_view trim_end(std::string_view line) {
  while (!line.empty() && is_blank(line.back())) line.remove_suffix(1);
  return line;
}

/// How far all of a text was moved to the right, as when it is pasted into a ticket. Devices
/// themselves indent some tables a little.
size_t margin_of(std::string_view text) {
  constexpr size_t kNarrowest = 4;
  size_t margin = SIZE_MAX;
  while (!text.empty() && margin >= kNarrowest) {
    const std::string_view line = trim_end(take_line(text));
    if (!line.empty()) margin = std::min(margin, line.size() - trim_start(line).size());
  }
  return margin >= kNarrowest ? margin : 0;
}

class TextReader {
 public:
  TextReader(const Rules& rules, Row& row, Problems& problems, const RowSink& sink)
      : rules_(rules), row_(row), problems_(problems), sink_(sink) {}

  [[gnu::flatten]] bool read(std::string_view text) {
    bool matched = false;
    for (const size_t margin = margin_of(text); !text.empty();) {
      std::string_view line = trim_end(take_line(text));
      line.remove_prefix(std::min(margin, line.size()));
      const Rule* rule = match(line);
      if (rule == nullptr) continue;
      matched = true;
      if (rule->role == kWrapped) rule = join(line, text);
      apply(rule == nullptr ? kUnread : rule->role, line);
    }
    flush();
    return matched;
  }

 private:
  const Rule* match(std::string_view line) {
    if (line.empty()) return nullptr;
    taken_.resize(0);
    indent_ = line.size() - trim_start(line).size();
    const RowPattern::Line subject{line, indent_, columns_};
    for (const Rule* rule : candidates(subject)) {
      const bool applies = rule->section.empty() || rule->section == row_["section"];
      if (applies && rule->pattern.matches(subject, taken_)) return rule;
    }
    return nullptr;
  }

  const std::vector<const Rule*>& candidates(const RowPattern::Line& line) {
    std::optional<std::vector<const Rule*>>& rules = by_start_[line.start()];
    if (rules) return *rules;
    rules.emplace();
    for (const Rule& rule : rules_) {
      if (rule.pattern.may_match(line.start())) rules->push_back(&rule);
    }
    return *rules;
  }

  /// Lengthens `line` by lines from `rest` until it is an entry. Takes none if it never is.
  const Rule* join(std::string_view& line, std::string_view& rest) {
    constexpr int kMostLines = 3;
    std::string_view ahead = rest;
    for (int lines = 1; lines < kMostLines && !ahead.empty(); ++lines) {
      const std::string_view next = trim_end(take_line(ahead));
      if (next.empty()) break;
      const std::string_view joined(line.begin(), next.end());
      const Rule* rule = match(joined);
      if (rule != nullptr && rule->role == kWrapped) continue;
      if (rule == nullptr || rule->role != kEntry) break;
      line = joined;
      rest = ahead;
      return rule;
    }
    return nullptr;
  }

  void apply(Role role, std::string_view line) {
    switch (role) {
      case kHeading:
      case kEntry:
      case kItem:
        open(role);
        row_.indent = indent_;
        return store(true);
      case kDetail: pending_ = true; return store(false);
      case kColumns:
        columns_.clear();
        for (const Taken& mark : taken_) columns_.push_back(mark.text.data() - line.data());
        return;
      case kUnread:
        open(kEntry);
        pending_ = false;
        return problems_.at(line, kUnreadReason);
      default: return;
    }
  }

  void store(bool replace) {
    for (const auto& [field, text] : taken_) {
      if (!field) {
        open(level_ == kHeading ? kEntry : kItem);
      } else if (replace || !row_.has(*field)) {
        row_.set(*field, text);
      }
    }
  }

  void open(Role level) {
    if (level > level_) {
      if (level_ == kHeading) row_.make_permanent();
      item_mark_ = row_.mark();
    } else {
      flush();
      if (level_ != kHeading) row_.rewind(level == kItem ? item_mark_ : 0);
    }
    level_ = level;
    pending_ = true;
  }

  void flush() {
    if (pending_) sink_(row_);
    pending_ = false;
  }

  const Rules& rules_;
  Row& row_;
  Problems& problems_;
  const RowSink& sink_;
  std::array<std::optional<std::vector<const Rule*>>, RowPattern::kStarts> by_start_;
  TakenList taken_;
  size_t indent_ = 0;  ///< Of the line that was last matched.
  std::vector<size_t> columns_;
  Role level_ = kHeading;  ///< The deepest that is open.
  size_t item_mark_ = 0;
  bool pending_ = false;  ///< Whether what is open is still to be given to the sink.
};

}  // namespace

Rules operator+(Rules first, const Rules& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

bool read_text_rows(std::string_view text, const Rules& rules, Row& row, Problems& problems,
                    const RowSink& sink) {
  return TextReader(rules, row, problems, sink).read(text);
}

}  // namespace trawl::ingest::show
