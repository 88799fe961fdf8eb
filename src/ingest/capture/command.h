#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace trawl::ingest {

inline constexpr std::string_view kConfigCommand = "CONFIG";
inline constexpr std::string_view kVersionCommand = "VERSION";
inline constexpr std::string_view kCustomCommand = "CUSTOM";

/// The constant of CommandType for a command as it was typed, abbreviated or not. One that is
/// narrowed by an argument or a filter is CUSTOM, since its output is only a part of the whole.
std::string_view command_type(std::string_view command);

/// What follows the verb of a command that prints something, in lower case and without hyphens.
std::optional<std::string> words_after_verb(std::string_view command);

/// Whether such words spell or abbreviate `words`, of which those that end in `?` may be left out.
bool fits(std::string_view typed, std::string_view words);

/// Whether the command prints the whole startup configuration.
bool shows_startup_config(std::string_view command);

/// Whether a command prints something, as `show`, `get` and `display` do.
bool is_show_command(std::string_view command);

/// Whether a command only steers the session, as `enable` and `terminal length 0` do.
bool is_session_command(std::string_view command);

/// Whether some or all of a configuration may be among what a command prints.
bool may_show_config(std::string_view command);

/// With A to Z in lower case.
std::string lower_case(std::string_view text);

}  // namespace trawl::ingest
