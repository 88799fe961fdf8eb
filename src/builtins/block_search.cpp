#include "builtins/block_search.h"

#include <algorithm>
#include <array>

#include "builtins/lift.h"
#include "builtins/matcher_cache.h"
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

void PatternState::switch_to(const BlockPattern& pattern) {
  current_ = nullptr;
  if (finders_.size() > kMostCachedMatchers) finders_.clear();
  std::vector<LineFinder>& finders = finders_[pattern.shared_from_this()];
  for (const auto& line : pattern.lines().subspan(finders.size())) {
    finders.emplace_back(line.pattern, view_, commons_);
  }
  current_ = &pattern;
  current_finders_ = finders;
}

BlockSearch::BlockSearch(const Call& call) : call_(call), children_(call.arena.memory()) {}

void BlockSearch::search(const BlockPattern& pattern, std::span<const Word> configs) {
  const std::span<LineFinder> finders = state_of<PatternState>(call_, call_.view).finders(pattern);
  lines_ = pattern.lines();
  while (hits_.size() < lines_.size()) hits_.emplace_back(call_.arena.memory());
  cursors_.resize(lines_.size());
  config_scores_.resize(configs.size());
  fields_ = 0;
  sole_capturer_ = lines_.empty() ? nullptr : cursors_.data();
  for (size_t i = 0; i < lines_.size(); ++i) {
    const auto& [line, depth, parent, size] = lines_[i];
    finders[i].find(depth == 0 ? configs : children_of(hits_[parent]), call_.arena, hits_[i]);
    cursors_[i] = {.hits = &hits_[i],
                   .parent = depth == 0 ? nullptr : &cursors_[parent],
                   .line_break = line_breaks()[depth]};
    if (line.fields() > 0) sole_capturer_ = fields_ == 0 ? &cursors_[i] : nullptr;
    fields_ += line.fields();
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
    const Hits& hits = hits_[line];
    size_t list = 0;
    if (lines_[line].depth == 0) {
      for (uint64_t& score : config_scores_) fold(lines_[line], hits.in(list++), score);
    } else {
      for (Hit& owner : hits_[lines_[line].parent].all) {
        fold(lines_[line], hits.in(list++), owner.score);
      }
    }
  }
}

void BlockSearch::count_matches() {
  std::ranges::fill(config_scores_, 1);
  fold_upward([](const BlockPattern::Line&, std::span<const Hit> hits, uint64_t& count) {
    uint64_t ways = 0;
    for (const Hit& hit : hits) ways = std::min(ways + hit.score, kCountless);
    if (__builtin_mul_overflow(count, ways, &count) || count > kCountless) count = kCountless;
  });
}

/// A hit's score becomes one more than the number of lines missing beneath it.
void BlockSearch::count_differences() {
  std::ranges::fill(config_scores_, 0);
  fold_upward([](const BlockPattern::Line& line, std::span<const Hit> hits, uint64_t& cost) {
    cost += hits.empty() ? line.size : std::ranges::min(hits, {}, &Hit::score).score - 1;
  });
}

/// Steps through the choices like an odometer. Hits that lead to no match are passed over, so
/// every setting is a match.
Word BlockSearch::matches(size_t config) {
  const auto settle = [](Cursor& cursor, const Hit* hit) {
    while (hit != cursor.end && hit->score == 0) ++hit;
    cursor.hit = hit;
    return hit != cursor.end;
  };
  const NewWords list = allocate_list(call_.arena, config_scores_[config]);
  const std::span<Cursor> cursors = cursors_;
  auto unset = cursors.begin();
  for (Word& match : list.parts) {
    while (unset != cursors.begin() && !settle(unset[-1], unset[-1].hit + 1)) --unset;
    for (; unset != cursors.end(); ++unset) {
      const std::span<const Hit> choices = unset->choices(config);
      unset->end = choices.data() + choices.size();
      settle(*unset, choices.data());
    }
    match = result(0);
  }
  return list.word;
}

Word BlockSearch::closest_match(size_t config) {
  for (Cursor& cursor : cursors_) {
    cursor.hit = nullptr;
    if (cursor.parent != nullptr && cursor.parent->hit == nullptr) continue;
    const std::span<const Hit> choices = cursor.choices(config);
    if (!choices.empty()) cursor.hit = &*std::ranges::min_element(choices, {}, &Hit::score);
  }
  return result(static_cast<int64_t>(config_scores_[config]));
}

[[gnu::always_inline]] inline Word BlockSearch::result(int64_t differences) const {
  const bool ready_made = sole_capturer_ != nullptr && sole_capturer_->hit != nullptr;
  const Word data = ready_made ? sole_capturer_->hit->captures : chosen_captures();
  return make_record(call_.arena, data, chosen_blocks(), differences);
}

Word BlockSearch::chosen_captures() const {
  if (lines_.size() == 1 && !lines_[0].pattern.yields_record()) return kNull;
  const NewWords record = allocate_record(call_.arena, fields_);
  Word* next = record.parts.data();
  for (size_t line = 0; line < lines_.size(); ++line) {
    const size_t fields = lines_[line].pattern.fields();
    const Hit* hit = cursors_[line].hit;
    next = hit == nullptr ? std::fill_n(next, fields, kNull)
                          : std::copy_n(boxed_fields(hit->captures), fields, next);
  }
  return record.word;
}

[[gnu::always_inline]] inline Word BlockSearch::chosen_blocks() const {
  const size_t size = 2 * cursors_.size();
  Word* const pieces = call_.arena.allocate<Word>(size);
  Word* next = pieces;
  for (const Cursor& cursor : cursors_) {
    *next++ = cursor.line_break;
    *next++ = cursor.hit != nullptr ? cursor.hit->text
                                    : missing(call_.arena, lines_[&cursor - cursors_.data()]);
  }
  return size == 0 ? empty_list() : make_list(call_.arena, {pieces + 1, size - 1});
}

}  // namespace trawl::builtins
