#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "value/type.h"
#include "value/word.h"

/// Numbers and times as people and databases write them.
namespace trawl::sources {

std::string lower_case(std::string_view text);

/// A number as in JSON, from one that may have its thousands marked. Nothing for other text, nor
/// for what only an id can be: digits after a leading zero, or too many for an Integer.
std::optional<std::string> respell_number(std::string_view text, bool decimal_comma);

/// A Date, or a Timestamp in UTC, in ISO 8601. A year of two digits needs the month's name, or else
/// `short_years`, since `1/1/10` is a port too.
std::optional<std::string> respell_time(std::string_view text, bool month_first, bool short_years);

/// Nothing unless the text is a value of that kind. A time must start with its year.
std::optional<Word> read_value(std::string_view text, TypeKind kind, Arena& arena);

}  // namespace trawl::sources
