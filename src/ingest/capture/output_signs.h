#pragma once

#include <string_view>

namespace trawl::ingest {

/// The command that prints such a text, going by its headings. Empty if they do not tell.
std::string_view command_that_prints(std::string_view output);

}  // namespace trawl::ingest
