#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace trawl {

/// Such text is harmless, and as wide as it is long.
bool is_printable_ascii(std::string_view text);

/// `text` with a visible escape, such as `\n` or `\x1b`, for each character that a terminal would
/// obey rather than show: controls, changes of direction, and bytes that are not UTF-8.
std::string harmless(std::string_view text);

/// How many columns of a terminal harmless text fills.
size_t display_width(std::string_view text);

/// The longest start of harmless text that fills at most `columns`.
std::string_view fitting_prefix(std::string_view text, size_t columns);

/// How a piece of text stands out on a terminal.
enum class Style { kBold, kDim, kRed, kYellow, kBlue };

/// `text` in that style if `colour` is set, and otherwise as it is.
std::string styled(std::string_view text, Style style, bool colour);

}  // namespace trawl
