#include "builtins/line_finder.h"

#include <algorithm>
#include <bit>

#include "builtins/lift.h"
#include "builtins/list_reader.h"
#include "builtins/word_path.h"
#include "pattern/config_tree.h"

namespace trawl::builtins {
namespace {

// Bounds on what one place in a query remembers, on each thread.
constexpr size_t kMostRemembered = size_t{1} << 15;
constexpr size_t kLongestRemembered = 256;
/// Texts that repeat a lot turn up early, and only their captures repay a search of the dictionary.
constexpr size_t kMostLookedUp = 2048;

constexpr size_t kMaskBits = 64;
constexpr size_t kBitsAtOnce = 56;  // What an 8-byte load is sure to hold, from any bit.

/// Sets a bit for each text that is in `range` or below `floor`, 64 texts to a mask.
TRAWL_VECTORIZE void mark_candidates(const Word* texts, TextRange range, Word floor,
                                     std::span<uint64_t> masks) noexcept {
  const uint64_t first = range.first;
  const uint64_t size = range.last - first;
  for (uint64_t& mask : masks) {
    uint64_t bits = 0;
    for (uint64_t i = 0; i < kMaskBits; ++i) {
      bits |= static_cast<uint64_t>(bit(texts[i] - first < size) | bit(texts[i] < floor)) << i;
    }
    mask = bits;
    texts += kMaskBits;
  }
}

/// Up to kBitsAtOnce bits of `masks`, from bit `at` and before bit `end`.
uint64_t bits_between(const uint64_t* masks, size_t at, size_t end) {
  static_assert(std::endian::native == std::endian::little);
  uint64_t bits = 0;
  std::memcpy(&bits, reinterpret_cast<const char*>(masks) + at / 8, sizeof bits);
  return bits >> at % 8 & ~(~uint64_t{0} << std::min(end - at, kBitsAtOnce));
}

/// A range that holds every stored text that starts with `words`, and with no blank before them.
TextRange texts_starting_with(const View& view, std::span<const std::string_view> words) {
  if (words.empty()) return {kNull, INT64_MAX};
  std::string prefix(words.front());
  TextRange range = view.texts_starting(prefix);
  for (const std::string_view word : words.subspan(1)) {
    if (range.first == range.last) break;
    // Blanks sort before all that is visible. So unless the first text has one space here, and then
    // something visible, some may be spaced in another way.
    const std::string_view rest = bytes_of(range.first).substr(prefix.size());
    const auto visible = [&](size_t i) { return i < rest.size() && uint8_t(rest[i]) > ' '; };
    if (!visible(rest.starts_with(' ') ? 1 : 0)) break;
    range = view.texts_starting((prefix += ' ') += word);
  }
  return range;
}

template <class T>
void grow_to(std::vector<T>& scratch, size_t size) {
  if (scratch.size() < size) scratch.resize(size);
}

}  // namespace

FinderCommons::FinderCommons(const View& view) {
  for (const std::string_view blank : {" ", "\t", "\r", "\n"}) {
    const TextRange range = view.texts_starting(blank);
    if (range.first != range.last) past_blanks = std::max(past_blanks, range.last);
  }
}

LineFinder::LineFinder(const pattern::LinePattern& pattern, const View& view,
                       FinderCommons& commons)
    : pattern_(pattern),
      view_(view),
      commons_(commons),
      possible_(texts_starting_with(view, pattern.leading_words())),
      entries_(16) {}

Word LineFinder::match_afresh(Word text, const pattern::CaptureMaker& maker) {
  return text == kNull ? kNull : pattern_.match(bytes_of(text), commons_.scratch, maker);
}

Word LineFinder::match_and_remember(Word text, Arena& arena) {
  if (text >= commons_.past_blanks && (text < possible_.first || text >= possible_.last)) {
    return kNull;
  }
  if (commons_.remembered == kMostRemembered || bytes_of(text).size() > kLongestRemembered) {
    return match_afresh(text, {arena});
  }
  const View* dictionary = ++commons_.remembered <= kMostLookedUp ? &view_ : nullptr;
  const Word captures = match_afresh(text, {commons_.remembered_captures, dictionary});
  // A collision costs a mispredicted branch, so a table that fits the cache is kept very sparse.
  if (++used_entries_ > entries_.size() / (entries_.size() < 2048 ? 16 : 2)) {
    for (const Entry& entry : std::exchange(entries_, std::vector<Entry>(2 * entries_.size()))) {
      if (entry.text != kNull) entry_for(entry.text) = entry;
    }
  }
  entry_for(text) = {text, captures};
  return captures;
}

[[gnu::always_inline]] inline bool LineFinder::test(Word line, Word text, Arena& arena,
                                                    Hits& hits) {
  const Word captures = match(text, arena);
  if (captures != kNull) hits.all.emplace_back(line, text, captures, 1);
  return captures != kNull;
}

void LineFinder::find(std::span<const Word> lists, Arena& arena, Hits& hits) {
  hits.all.clear();
  hits.starts.resize(lists.size() + 1);
  if (lists.empty()) return;
  grow_to(commons_.bounds, 2 * lists.size());
  read_bounds(view_, lists, commons_.bounds.data(), commons_.bounds.data() + lists.size());
  for (size_t i = 0; i < lists.size();) {
    if (is_inline(lists[i])) {
      i = find_in_window(lists, i, arena, hits);
    } else {
      find_in_boxed(lists[i], arena, hits);
      hits.starts[++i] = hits.all.size();
    }
  }
}

void LineFinder::find_in_boxed(Word list, Arena& arena, Hits& hits) {
  if (list == kNull) return;
  for (const Word line : boxed_items(list)) {
    if (line != kNull) test(line, field_of(view_, line, pattern::kLineText, arena), arena, hits);
  }
}

void LineFinder::read_candidates(ColumnId lines, Word first, size_t size, Arena& arena) {
  const size_t masks = (size + kMaskBits - 1) / kMaskBits;
  grow_to(commons_.texts, masks * kMaskBits);
  grow_to(commons_.candidates, masks + 1);
  view_.read_run(view_.field_column(lines, pattern::kLineText), first,
                 {commons_.texts.data(), size}, arena);
  mark_candidates(commons_.texts.data(), possible_, commons_.past_blanks,
                  {commons_.candidates.data(), masks});
}

size_t LineFinder::find_in_window(std::span<const Word> lists, size_t start, Arena& arena,
                                  Hits& hits) {
  const Word* begins = commons_.bounds.data();
  const Word* ends = begins + lists.size();
  const Window window = window_from(start, lists, begins, ends);
  const Word first = begins[start];
  Word first_line = kNull;
  if (window.last > first) {
    const ColumnId lines = view_.element_column(column_of(lists[start]));
    read_candidates(lines, first, window.last - first, arena);
    first_line = stored_row(lines, first);
  }
  const Word* texts = commons_.texts.data();
  const uint64_t* candidates = commons_.candidates.data();
  // A text that is not remembered has to be read, and is seldom in the cache.
  if (commons_.remembered == kMostRemembered) {
    for (size_t mask = 0; mask * kMaskBits < static_cast<size_t>(window.last - first); ++mask) {
      for (uint64_t bits = candidates[mask]; bits != 0; bits &= bits - 1) {
        prefetch_text(texts[mask * kMaskBits + std::countr_zero(bits)]);
      }
    }
  }
  size_t* starts = hits.starts.data();
  size_t found = hits.all.size();
  for (size_t i = start; i < window.end; ++i) {
    const size_t end = ends[i] - first;
    for (size_t at = begins[i] - first; at < end; at += kBitsAtOnce) {
      for (uint64_t bits = bits_between(candidates, at, end); bits != 0; bits &= bits - 1) {
        const size_t index = at + std::countr_zero(bits);
        found += test(first_line + static_cast<Word>(index), texts[index], arena, hits) ? 1 : 0;
      }
    }
    starts[i + 1] = found;
  }
  return window.end;
}

}  // namespace trawl::builtins
