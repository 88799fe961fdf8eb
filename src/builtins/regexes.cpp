#include <fmt/core.h>

#include "base/arena_vector.h"
#include "base/utf8.h"
#include "builtins/capture_order.h"
#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/matcher_cache.h"
#include "builtins/string_building.h"
#include "builtins/word_path.h"
#include "pattern/regex.h"
#include "vector/selection.h"

namespace trawl::builtins {
namespace {

using pattern::regex_of;
using pattern::RegexSearch;

struct RegexState final : KernelState {
  RegexSearch search;
  std::shared_ptr<const Matcher> ranged;  ///< The regex that `possible` is for.
  TextRange possible;
};

inline RegexSearch& search_of(const Call& call) { return state_of<RegexState>(call).search; }

Value compile(const Call& call, std::string_view text) {
  try {
    return MatcherCache::get(call, text, [](std::string_view body) {
      return std::make_shared<pattern::Regex>(body, pattern::Regex::Captures::kOnlyTested);
    });
  } catch (const pattern::SyntaxError& error) {
    fail_to_read(text,
                 fmt::format("a regex: at its character {}, {}",
                             count_characters(text.substr(0, error.offset)) + 1, error.message));
  }
}

constexpr TextRange kEveryText{kNull, INT64_MAX};

/// The stored texts that start with a byte that a match can start with, and those between them.
TextRange possible_texts(const View& view, const pattern::RegexFacts& facts) {
  std::string firsts;
  for (size_t byte = 0; byte < facts.front.size(); ++byte) {
    if ((facts.front[byte] & 1) != 0) firsts += static_cast<char>(byte);
  }
  if (facts.shortest == 0 || firsts.empty()) return kEveryText;
  return {view.texts_starting({&firsts.front(), 1}).first,
          view.texts_starting({&firsts.back(), 1}).last};
}

TRAWL_VECTORIZE void mark_possible(const Word* texts, TextRange range,
                                   std::span<Word> marks) noexcept {
  const uint64_t first = range.first;
  for (size_t row = 0; row < marks.size(); ++row) {
    marks[row] = bit(texts[row] - first < range.last - first) | bit(texts[row] <= kLastBoxed);
  }
}

/// The rows whose text may match as a whole, judging by its word alone.
Selection possible_rows(const Call& call, size_t rows) {
  constexpr size_t kRowsWorthASearch = 64;
  TextRange range = kEveryText;
  if (call.arguments[1].is_constant() && rows >= kRowsWorthASearch) {
    const pattern::Regex& regex = regex_of(call.arguments[1][0]);
    auto& state = state_of<RegexState>(call);
    if (state.ranged.get() != &regex) {
      state.possible = possible_texts(call.view, regex.facts());
      state.ranged = regex.shared_from_this();
    }
    range = state.possible;
  }
  const std::span<Word> marks(call.arena.allocate<Word>(rows), rows);
  if (call.arguments[0].is_constant()) {
    std::ranges::fill(marks, 1);
  } else {
    mark_possible(call.arguments[0].data(), range, marks);
  }
  return rows_equal(marks, 1, call.arena);
}

/// `match` if `Captures`, otherwise `hasMatch`.
template <bool Captures>
void match_whole(const Call& call, Word* out) {
  require_present(call, 0);
  require_present(call, 1);
  const size_t rows = lifting::rows_to_compute(call);
  const Selection possible = possible_rows(call, rows);
  const Vector texts = call.arguments[0];
  const Vector regexes = call.arguments[1];
  RegexSearch& search = search_of(call);
  std::fill_n(out, rows, Captures ? kNull : 0);
  for (size_t i = 0; i < possible.size(); ++i) {
    if (i + kRowsAhead < possible.size()) prefetch_text(texts[possible[i + kRowsAhead]]);
    const size_t row = possible[i];
    const Text text(texts[row]);
    if (search.match_whole(regex_of(regexes[row]), text, text.plain()) && search.converts()) {
      out[row] = Captures ? search.captures({call.arena}) : 1;
    }
  }
  std::fill(out + rows, out + call.rows, out[0]);
}

Items regex_matches(const Call& call, const Text& text, Value regex) {
  RegexSearch& search = search_of(call);
  ArenaVector<Word> matches(call.arena);
  size_t counted_bytes = 0;
  Word counted_characters = 0;
  const auto characters_before = [&](size_t offset) {
    if (text.plain()) return static_cast<Word>(offset);
    const size_t from = std::exchange(counted_bytes, offset);
    return counted_characters += count_characters(text.substr(from, offset - from));
  };
  for (search.start(regex_of(regex.word), text, text.plain()); search.find_next();) {
    if (!search.converts()) continue;
    const Word start = characters_before(search.span(0).start);
    const Word end = characters_before(search.span(0).end);
    const Word string = part_of(call.arena, text, *search.group(0)).word;
    matches.push_back(make_record(call.arena, string, start, end, search.captures({call.arena})));
  }
  return matches.items();
}

/// If `rest` starts with a reference such as `$1`, takes it and gives what it stands for.
std::optional<std::string_view> take_reference(std::string_view& rest, const RegexSearch& search,
                                               const pattern::RegexSyntax& syntax) {
  if (rest.size() < 2 || rest[0] != '$') return std::nullopt;
  const std::string_view nothing = rest.substr(0, 0);
  if (rest[1] == '$') return std::exchange(rest, rest.substr(2)).substr(0, 1);
  if (const uint32_t group = rest[1] - '0'; group <= std::min(9U, syntax.groups)) {
    rest.remove_prefix(2);
    return search.group(group).value_or(nothing);
  }
  if (rest[1] != '{') return std::nullopt;
  for (const pattern::RegexField& field : syntax.fields) {
    const std::string_view name = rest.substr(2);
    if (!name.starts_with(field.name) || !name.substr(field.name.size()).starts_with('}')) continue;
    rest = name.substr(field.name.size() + 1);
    return search.field(field).value_or(nothing);
  }
  return std::nullopt;
}

Value replace_regex_matches(const Call& call, const Text& text, Value regex,
                            const Text& replacement) {
  RegexSearch& search = search_of(call);
  ArenaVector<std::string_view> pieces(call.arena);
  size_t copied = 0;
  for (search.start(regex_of(regex.word), text, text.plain()); search.find_next();) {
    pieces.push_back(text.substr(copied, search.span(0).start - copied));
    copied = search.span(0).end;
    for (std::string_view rest = replacement; !rest.empty();) {
      const auto inserted = take_reference(rest, search, regex_of(regex.word).syntax());
      pieces.push_back(inserted ? *inserted : rest.substr(0, rest.find('$', 1)));
      if (!inserted) rest.remove_prefix(pieces.items().back().size());
    }
  }
  if (pieces.items().empty()) return {text.word};
  pieces.push_back(text.substr(copied));
  return build_string(call.arena, text.plain() && continues_plainly(replacement), [&](auto emit) {
    for (const std::string_view piece : pieces.items()) emit(piece);
  });
}

constexpr Builtin kBuiltins[] = {
    {
        .signature = "regex(text: String) -> Regex<{}>",
        .doc = "A regex made at run time. Its captures are not returned.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<compile>,
    },
    {
        .signature = "match(text: String, regex: Regex<T>) -> T?",
        .doc = "The captures, if the whole text matches; otherwise null.",
        .cost = Cost::kLarge,
        .kernel = in_declared_order<match_whole<true>>,
    },
    {
        .signature = "hasMatch(text: String, regex: Regex<T>) -> Bool",
        .doc = "Whether the whole text matches.",
        .cost = Cost::kLarge,
        .kernel = match_whole<false>,
    },
    {
        .signature = "regexMatches(text: String, regex: Regex<T>) -> "
                     "List<{string: String, start: Integer, end: Integer, data: T}>",
        .doc = "Every match within the text, from left to right and without overlap.",
        .cost = Cost::kLarge,
        .kernel = in_declared_order<lift<regex_matches>>,
    },
    {
        .signature = "replaceRegexMatches(text: String, regex: Regex<T>, new: String) -> String",
        .doc = "Replaces every match. In new, `$1` to `$9` and `${name}` stand for groups, `$0` "
               "for the match and `$$` for a dollar sign.",
        .cost = Cost::kLarge,
        .kernel = lift<replace_regex_matches>,
    },
};

}  // namespace

Family regexes() { return {"Regular expressions", kBuiltins}; }

}  // namespace trawl::builtins
