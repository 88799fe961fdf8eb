#pragma once

#include "pattern/line_pattern.h"

namespace trawl::pattern {

/// The value of a `PatternBlocks<T>`; and of a `Pattern<T>`, which is a block of one line.
class BlockPattern final : public Matcher {
 public:
  static constexpr size_t kTopLevel = SIZE_MAX;

  struct Line {
    LinePattern pattern;
    size_t depth = 0;
    size_t parent = kTopLevel;  ///< An index into `lines()`.
    size_t size = 1;            ///< Itself and the lines beneath it, which follow it.
  };

  /// Works out each line's parent and size from the depths.
  BlockPattern(std::string text, std::vector<Line> lines);

  /// For `blockPattern`: its captures are tested, but T is `{}`. Throws a SyntaxError.
  static std::shared_ptr<const BlockPattern> without_captures(std::string_view body);

  std::string_view text() const override { return text_; }
  std::span<const Line> lines() const { return lines_; }

  /// See LinePattern::with_words.
  std::shared_ptr<const BlockPattern> with_words(const LinePattern::Rewrite& rewrite) const;

 private:
  std::string text_;
  std::vector<Line> lines_;
};

/// `word` is a Pattern or a PatternBlocks.
inline const BlockPattern& block_pattern_of(Word word) {
  return static_cast<const BlockPattern&>(*unbox<Matcher>(word));
}

}  // namespace trawl::pattern
