#pragma once

#include <map>

#include "builtins/line_finder.h"
#include "pattern/block_pattern.h"

namespace trawl::builtins {

/// The LineFinders for the patterns that a place in a query has used.
class PatternState final : public KernelState {
 public:
  explicit PatternState(const View& view) : view_(view), commons_(view) {}

  /// One for each line of the pattern.
  std::span<LineFinder> finders(const pattern::BlockPattern& pattern) {
    if (&pattern != current_) switch_to(pattern);
    return current_finders_;
  }

 private:
  void switch_to(const pattern::BlockPattern& pattern);

  const View& view_;
  FinderCommons commons_;
  /// Holds its patterns, so that no other gets the address of one.
  std::map<std::shared_ptr<const Matcher>, std::vector<LineFinder>> finders_;
  const Matcher* current_ = nullptr;
  std::span<LineFinder> current_finders_;
};

/// Matches a block pattern against several configs at once, a pattern line at a time: each is
/// tested once on the children of its parent's hits. All answers are then read off those hits.
class BlockSearch {
 public:
  explicit BlockSearch(const Call& call);

  /// Each config is a `List<ConfigLine>`, and is named below by its index.
  void search(const pattern::BlockPattern& pattern, std::span<const Word> configs);

  /// The result of `patternMatches`.
  Word line_matches(size_t config) const;

  /// Must come before `has_match` and `matches`.
  void count_matches();
  bool has_match(size_t config) const { return config_scores_[config] > 0; }
  Word matches(size_t config);

  /// Must come before `closest_match`.
  void count_differences();
  Word closest_match(size_t config);

 private:
  /// Which of a pattern line's hits a match has.
  struct Cursor {
    const Hit* hit;  ///< Null if the line is missing.
    const Hit* end;  ///< Of those under the parent's hit.
    const Hits* hits;
    const Cursor* parent;  ///< Null at the top level.
    Word line_break;       ///< What stands before the line in a MatchBlocks.

    /// The hits under the parent's hit, or in the config.
    std::span<const Hit> choices(size_t config) const {
      return hits->in(parent == nullptr ? config : parent->hit - parent->hits->all.data());
    }
  };

  std::span<const Word> children_of(const Hits& hits);

  /// From the last pattern line to the first, calls `fold(line, its hits under one owner, the
  /// owner's score)`. An owner is a hit of the line's parent, or a config.
  template <class Fold>
  void fold_upward(Fold fold);

  Word result(int64_t differences) const;
  Word chosen_captures() const;
  Word chosen_blocks() const;

  const Call& call_;
  std::span<const pattern::BlockPattern::Line> lines_;
  size_t fields_ = 0;
  const Cursor* sole_capturer_ = nullptr;  ///< The line that has all the captures, if one does.
  std::vector<Hits> hits_;                 ///< By pattern line.
  std::pmr::vector<Word> children_;
  std::vector<uint64_t> config_scores_;
  std::vector<Cursor> cursors_;  ///< By pattern line.
};

}  // namespace trawl::builtins
