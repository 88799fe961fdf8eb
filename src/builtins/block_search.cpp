#include "builtins/block_search.h"

#include <algorithm>
#include <array>

#include "builtins/lift.h"
#include "pattern/config_tree.h"

namespace trawl::builtins {
namespace {

using pattern::BlockPattern;

/// Counts stop here. No memory holds a list this long.
constexpr uint64_t kCountless = uint64_t{1} << 40;

/// The Strings between the lines of a MatchBlocks, by depth.
const auto& line_breaks() {
  static const auto kBreaks = [] {
    static Arena arena;
    std::array<Word, pattern::kDeepestConfig> breaks{};
    std::string text = "\n";
    for (Word& word : breaks) {
      word = make_bytes(arena, text);
      text += "  ";
    }
    return breaks;
  }();
  return kBreaks;
}

[[gnu::noinline]] Word missing(Arena& arena, const BlockPattern::Line& line) {
  return make_bytes(arena, std::string("[missing] ").append(line.pattern.written()));
}

}  // namespace

std::span<LineFinder> PatternState::finders(const BlockPattern& pattern) {
  if (pattern_.get() != &pattern) {
    finders_.clear();
    pattern_ = pattern.shared_from_this();
    for (const auto& line : pattern.lines()) finders_.emplace_back(line.pattern, view_, commons_);
  }
  return finders_;
}

BlockSearch::BlockSearch(const Call& call) : call_(call), children_(call.arena.memory()) {}

void BlockSearch::search(const BlockPattern& pattern, std::span<const Word> configs) {
  const std::span<LineFinder> finders = state_of<PatternState>(call_, call_.view).finders(pattern);
  lines_ = pattern.lines();
  while (hits_.size() < lines_.size()) hits_.emplace_back(call_.arena.memory());
  chosen_.resize(lines_.size());
  config_scores_.resize(configs.size());
  fields_ = 0;
  sole_capturer_ = lines_.empty() ? kMissing : 0;
  for (size_t i = 0; i < lines_.size(); ++i) {
    const size_t parent = lines_[i].parent;
    finders[i].find(parent == BlockPattern::kTopLevel ? configs : children_of(hits_[parent]),
                    call_.arena, hits_[i]);
    if (lines_[i].pattern.fields() > 0) sole_capturer_ = fields_ == 0 ? i : kMissing;
    fields_ += lines_[i].pattern.fields();
  }
}

std::span<const Word> BlockSearch::children_of(const Hits& hits) {
  children_.resize(hits.all.size());
  std::optional<ColumnId> column;
  ColumnId children_column = 0;
  for (size_t i = 0; i < children_.size(); ++i) {
    const Word line = hits.all[i].line;
    if (!is_inline(line)) {
      children_[i] = boxed_fields(line)[pattern::kLineChildren];
      continue;
    }
    if (column != column_of(line)) {
      column = column_of(line);
      children_column = call_.view.field_column(*column, pattern::kLineChildren);
    }
    children_[i] = stored_row(children_column, row_of(line));
  }
  return children_;
}

Word BlockSearch::line_matches(size_t config) const {
  const std::span<const Hit> hits = hits_[0].in(config);
  const NewWords list = allocate_list(call_.arena, hits.size());
  for (size_t i = 0; i < hits.size(); ++i) {
    list.parts[i] = make_record(call_.arena, hits[i].line, hits[i].captures);
  }
  return list.word;
}

template <class Fold>
void BlockSearch::fold_upward(Fold fold) {
  for (size_t line = lines_.size(); line-- > 0;) {
    const size_t parent = lines_[line].parent;
    const Hits& hits = hits_[line];
    for (size_t list = 0; list + 1 < hits.starts.size(); ++list) {
      fold(
          lines_[line], hits.in(list),
          parent == BlockPattern::kTopLevel ? config_scores_[list] : hits_[parent].all[list].score);
    }
  }
}

void BlockSearch::count_matches() {
  std::ranges::fill(config_scores_, 1);
  fold_upward([](const BlockPattern::Line&, std::span<const Hit> hits, uint64_t& count) {
    uint64_t ways = 0;
    for (const Hit& hit : hits) ways = std::min(ways + hit.score, kCountless);
    count = std::min<__uint128_t>(__uint128_t{count} * ways, kCountless);
  });
}

/// A hit's score becomes one more than the number of lines missing beneath it.
void BlockSearch::count_differences() {
  std::ranges::fill(config_scores_, 0);
  fold_upward([](const BlockPattern::Line& line, std::span<const Hit> hits, uint64_t& cost) {
    cost += hits.empty() ? line.size : std::ranges::min(hits, {}, &Hit::score).score - 1;
  });
}

size_t BlockSearch::list_for(size_t line, size_t config) const {
  return lines_[line].parent == BlockPattern::kTopLevel ? config : chosen_[lines_[line].parent];
}

/// Steps through the choices like an odometer. Hits that lead to no match are passed over, so
/// every setting is a match.
Word BlockSearch::matches(size_t config) {
  const auto choose_from = [&](size_t line, size_t hit) {
    const Hits& hits = hits_[line];
    const size_t end = hits.starts[list_for(line, config) + 1];
    while (hit < end && hits.all[hit].score == 0) ++hit;
    chosen_[line] = hit;
    return hit < end;
  };
  const NewWords list = allocate_list(call_.arena, config_scores_[config]);
  size_t settled = 0;
  for (Word& match : list.parts) {
    while (settled > 0 && !choose_from(settled - 1, chosen_[settled - 1] + 1)) --settled;
    for (; settled < lines_.size(); ++settled) {
      choose_from(settled, hits_[settled].starts[list_for(settled, config)]);
    }
    match = result(0);
  }
  return list.word;
}

Word BlockSearch::closest_match(size_t config) {
  for (size_t line = 0; line < lines_.size(); ++line) {
    const size_t list = list_for(line, config);
    const auto hits = list == kMissing ? std::span<const Hit>() : hits_[line].in(list);
    chosen_[line] =
        hits.empty() ? kMissing
                     : &*std::ranges::min_element(hits, {}, &Hit::score) - hits_[line].all.data();
  }
  return result(static_cast<int64_t>(config_scores_[config]));
}

inline Word BlockSearch::result(int64_t differences) const {
  const bool ready_made = sole_capturer_ != kMissing && chosen_[sole_capturer_] != kMissing;
  const Word data =
      ready_made ? hits_[sole_capturer_].all[chosen_[sole_capturer_]].captures : chosen_captures();
  return make_record(call_.arena, data, chosen_blocks(), differences);
}

Word BlockSearch::chosen_captures() const {
  if (lines_.size() == 1 && !lines_[0].pattern.yields_record()) return kNull;
  const NewWords record = allocate_record(call_.arena, fields_);
  Word* next = record.parts.data();
  for (size_t line = 0; line < lines_.size(); ++line) {
    const size_t fields = lines_[line].pattern.fields();
    next = chosen_[line] == kMissing
               ? std::fill_n(next, fields, kNull)
               : std::copy_n(boxed_fields(hits_[line].all[chosen_[line]].captures), fields, next);
  }
  return record.word;
}

inline Word BlockSearch::chosen_blocks() const {
  if (lines_.empty()) return empty_list();
  const auto& breaks = line_breaks();
  const NewWords pieces = allocate_list(call_.arena, 2 * lines_.size() - 1);
  for (size_t line = 0; line < lines_.size(); ++line) {
    if (line > 0) pieces.parts[2 * line - 1] = breaks[lines_[line].depth];
    pieces.parts[2 * line] = chosen_[line] != kMissing ? hits_[line].all[chosen_[line]].text
                                                       : missing(call_.arena, lines_[line]);
  }
  return pieces.word;
}

}  // namespace trawl::builtins
