#include <fmt/core.h>

#include <array>

#include "builtins/block_search.h"
#include "builtins/capture_order.h"
#include "builtins/families.h"
#include "builtins/lift.h"
#include "builtins/matcher_cache.h"
#include "builtins/string_building.h"
#include "pattern/config_tree.h"

namespace trawl::builtins {
namespace {

using pattern::block_pattern_of;

Value parse_config_blocks(const Call& call, Value os, std::string_view text) {
  const auto style = pattern::config_style(call.argument_types[0]->fields[os.word].name);
  try {
    return {pattern::parse_config(style, text, call.arena)};
  } catch (const Error& error) {
    if (error.kind() != Error::Kind::kInput) throw;
    throw Error(Error::Kind::kRun, fmt::format("parseConfigBlocks: {}", error.what()));
  }
}

Value pattern_match(const Call& call, const Text& text, Value pattern) {
  auto& state = state_of<PatternState>(call, call.view);
  return {state.finders(block_pattern_of(pattern.word))[0].match(text.word, call.arena)};
}

/// Searches the configs of the first argument for the patterns of the second, a few rows at a time
/// so that their hits stay in cache. `Prepare` runs after each search, and `Answer` for each row.
template <auto Prepare, auto Answer>
void search_blocks(const Call& call, Word* out) {
  require_present(call, 0);
  require_present(call, 1);
  BlockSearch search(call);
  std::array<Word, 32> configs{};
  const size_t rows = lifting::rows_to_compute(call);
  for (size_t row = 0; row < rows;) {
    const Word pattern = call.arguments[1][row];
    size_t count = 0;
    for (; count < configs.size() && row + count < rows; ++count) {
      if (call.arguments[1][row + count] != pattern) break;
      configs[count] = call.arguments[0][row + count];
    }
    search.search(block_pattern_of(pattern), {configs.data(), count});
    if constexpr (!std::is_null_pointer_v<decltype(Prepare)>) (search.*Prepare)();
    for (size_t i = 0; i < count; ++i) out[row++] = (search.*Answer)(i);
  }
  std::fill(out + rows, out + call.rows, out[0]);
}

Value block_pattern(const Call& call, std::string_view text) {
  try {
    return MatcherCache::get(call, text, pattern::BlockPattern::without_captures);
  } catch (const pattern::SyntaxError& error) {
    fail_to_read(text, fmt::format("a block pattern: on its line {}, {}",
                                   std::ranges::count(text.substr(0, error.offset), '\n') + 1,
                                   error.message));
  }
}

Value replace_words(const Call& call, Value pattern, const Text& old, const Text& replacement) {
  const auto rewrite = [&](std::string_view word) {
    const Value replaced = replace_text(call, Text(make_bytes(call.arena, word)), old, replacement);
    return std::string(bytes_of(replaced.word));
  };
  return {make_matcher(call.arena, block_pattern_of(pattern.word).with_words(rewrite))};
}

constexpr Kernel kBlockMatches =
    in_declared_order<search_blocks<&BlockSearch::count_matches, &BlockSearch::matches>>;
constexpr Kernel kHasBlockMatch =
    search_blocks<&BlockSearch::count_matches, &BlockSearch::has_match>;
constexpr Kernel kBlockDiff =
    in_declared_order<search_blocks<&BlockSearch::count_differences, &BlockSearch::closest_match>>;

constexpr std::string_view kOneLine = "The same, for a block of one line.";
constexpr std::string_view kOldName = "A deprecated name for the same.";

constexpr Builtin matcher(std::string_view signature, std::string_view doc, Kernel kernel) {
  return {.signature = signature, .doc = doc, .cost = Cost::kLarge, .kernel = kernel};
}

constexpr Builtin kBuiltins[] = {
    matcher("parseConfigBlocks(os: OS, text: String) -> List<ConfigLine>",
            "The text as a tree of lines, read as a config of that OS would be.",
            lift<parse_config_blocks>),
    matcher("patternMatch(text: String, pattern: Pattern<T>) -> T?",
            "The captures, if the text starts with the pattern; otherwise null.",
            in_declared_order<lift<pattern_match>>),
    matcher("patternMatches(lines: List<ConfigLine>, pattern: Pattern<T>) -> "
            "List<{line: ConfigLine, data: T}>",
            "Each of the lines that matches, with its captures. Children are not searched.",
            in_declared_order<search_blocks<nullptr, &BlockSearch::line_matches>>),

    matcher("blockMatches(lines: List<ConfigLine>, pattern: PatternBlocks<T>) -> "
            "List<{data: T, blocks: MatchBlocks, diffCount: Integer}>",
            "Every way to give each line of the pattern a config line.", kBlockMatches),
    matcher("blockMatches(lines: List<ConfigLine>, pattern: Pattern<T>) -> "
            "List<{data: T, blocks: MatchBlocks, diffCount: Integer}>",
            kOneLine, kBlockMatches),
    matcher("blockMatches_alpha1(lines: List<ConfigLine>, pattern: PatternBlocks<T>) -> "
            "List<{data: T, blocks: MatchBlocks, diffCount: Integer}>",
            kOldName, kBlockMatches),
    matcher("blockMatches_alpha1(lines: List<ConfigLine>, pattern: Pattern<T>) -> "
            "List<{data: T, blocks: MatchBlocks, diffCount: Integer}>",
            kOldName, kBlockMatches),

    matcher("hasBlockMatch(lines: List<ConfigLine>, pattern: PatternBlocks<T>) -> Bool",
            "Whether there is a match.", kHasBlockMatch),
    matcher("hasBlockMatch(lines: List<ConfigLine>, pattern: Pattern<T>) -> Bool", kOneLine,
            kHasBlockMatch),
    matcher("hasBlockMatch_alpha1(lines: List<ConfigLine>, pattern: PatternBlocks<T>) -> Bool",
            kOldName, kHasBlockMatch),
    matcher("hasBlockMatch_alpha1(lines: List<ConfigLine>, pattern: Pattern<T>) -> Bool", kOldName,
            kHasBlockMatch),

    matcher("blockDiff(lines: List<ConfigLine>, pattern: PatternBlocks<T>) -> "
            "{data: T?, blocks: MatchBlocks, diffCount: Integer}",
            "The closest match, and how many lines of the pattern it lacks. What those would "
            "capture is null.",
            kBlockDiff),
    matcher("blockDiff(lines: List<ConfigLine>, pattern: Pattern<T>) -> "
            "{data: T?, blocks: MatchBlocks, diffCount: Integer}",
            kOneLine, kBlockDiff),
    matcher("blockDiff_alpha1(lines: List<ConfigLine>, pattern: PatternBlocks<T>) -> "
            "{data: T?, blocks: MatchBlocks, diffCount: Integer}",
            kOldName, kBlockDiff),
    matcher("blockDiff_alpha1(lines: List<ConfigLine>, pattern: Pattern<T>) -> "
            "{data: T?, blocks: MatchBlocks, diffCount: Integer}",
            kOldName, kBlockDiff),

    {
        .signature = "blockPattern(text: String) -> PatternBlocks<{}>",
        .doc = "A block pattern made at run time. Its captures are tested, but not returned.",
        .totality = Totality::kMayFail,
        .cost = Cost::kLarge,
        .kernel = lift<block_pattern>,
    },
    matcher("replace(pattern: PatternBlocks<T>, old: String, new: String) -> PatternBlocks<T>",
            "Fills in a template: replaces text in each word outside braces.", lift<replace_words>),
};

}  // namespace

Family patterns() { return {"Config patterns", kBuiltins}; }

}  // namespace trawl::builtins
