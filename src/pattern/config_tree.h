#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "value/word.h"

namespace trawl::pattern {

/// Lines may have fewer ancestors than this.
inline constexpr uint32_t kDeepestConfig = 100;

/// The fields of the data model's ConfigLine, in order.
enum ConfigLineField : size_t { kLineText, kLineNumber, kLineChildren, kLineFields };

/// What counts as a comment, as punctuation and as a banner.
enum class ConfigStyle {
  kPlain,   ///< Only indentation matters.
  kCisco,   ///< `!` comments; a banner lies between two delimiters.
  kArista,  ///< `!` comments; a banner ends at `EOF`.
  kAsa,     ///< `!` comments.
  kBraces,  ///< `#` comments; braces and semicolons are dropped.
};

/// For an alternative of the enum OS, such as "IOS_XE".
ConfigStyle config_style(std::string_view os);

struct TreeLine {
  std::string_view text;  ///< Trimmed, within the text that was read.
  uint32_t number = 0;    ///< From 0.
  uint32_t depth = 0;     ///< How many ancestors it has.
};

/// The lines that are kept, in order, so each is followed by those beneath it. Throws an Error of
/// kind kInput, which names the line but not the file, if they nest past kDeepestConfig.
std::vector<TreeLine> read_tree_lines(ConfigStyle style, std::string_view text);

/// The same as a boxed `List<ConfigLine>`, which does not refer to `text`. `first_line` is the
/// number of the text's first line, where it is a part of a file.
Word parse_config(ConfigStyle style, std::string_view text, Arena& arena, uint32_t first_line = 0);

}  // namespace trawl::pattern
