#pragma once

#include <memory_resource>
#include <vector>

#include "base/hash.h"
#include "builtins/builtin.h"
#include "pattern/line_pattern.h"

namespace trawl::builtins {

/// A config line that a line pattern matches.
struct Hit {
  Word line;
  Word text;
  Word captures;
  uint64_t score;  ///< For the caller; 1 at first.
};

/// The hits in several lists of lines: those of list i are from `starts[i]` up to `starts[i + 1]`.
struct Hits {
  explicit Hits(std::pmr::memory_resource* memory) : all(memory), starts(memory) {}

  std::span<const Hit> in(size_t list) const {
    return {all.data() + starts[list], all.data() + starts[list + 1]};
  }

  std::pmr::vector<Hit> all;
  std::pmr::vector<size_t> starts;
};

/// What the LineFinders at one place in a query share.
struct FinderCommons {
  explicit FinderCommons(const View& view);

  /// No word from here up is boxed, or a text that starts with a blank.
  Word past_blanks = kLastBoxed + 1;
  Arena remembered_captures;  ///< Never reset, so results may point into it.
  size_t remembered = 0;
  pattern::LinePattern::Scratch scratch;
  std::vector<Word> bounds;
  std::vector<Word> texts;
  std::vector<uint64_t> candidates;
};

/// Runs one line pattern over many lines, for one thread.
///
/// The dictionary is sorted, so the stored texts that start with the pattern's first words are a
/// range of words. The outcome for each of those is remembered, as lines repeat from device to
/// device.
class LineFinder {
 public:
  LineFinder(const pattern::LinePattern& pattern, const View& view, FinderCommons& commons);

  /// The captures of a String; null if it does not match.
  Word match(Word text, Arena& arena) {
    if (!is_inline(text)) return match_afresh(text, {arena});
    const Entry& entry = entry_for(text);
    return entry.text == text ? entry.captures : match_and_remember(text, arena);
  }

  /// Searches each `List<ConfigLine>`. A null list, line or text has no hit.
  void find(std::span<const Word> lists, Arena& arena, Hits& hits);

 private:
  struct Entry {
    Word text = kNull;  ///< Null if free.
    Word captures = kNull;
  };

  Entry& entry_for(Word text) {
    for (size_t i = hash_combine(0, text);; ++i) {
      Entry& entry = entries_[i & (entries_.size() - 1)];
      if (entry.text == text || entry.text == kNull) return entry;
    }
  }

  Word match_afresh(Word text, const pattern::CaptureMaker& maker);
  Word match_and_remember(Word text, Arena& arena);
  /// Adds a hit if there is one, and says so.
  bool test(Word line, Word text, Arena& arena, Hits& hits);
  void find_in_boxed(Word list, Arena& arena, Hits& hits);
  void read_candidates(ColumnId lines, Word first, size_t size, Arena& arena);
  size_t find_in_window(std::span<const Word> lists, size_t start, Arena& arena, Hits& hits);

  const pattern::LinePattern& pattern_;
  const View& view_;
  FinderCommons& commons_;
  TextRange possible_;
  std::vector<Entry> entries_;  ///< A hash table.
  size_t used_entries_ = 0;
};

}  // namespace trawl::builtins
