#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Ranges of interfaces, written out. Each function gives nothing for a malformed range, or for one
// of more than kLongestRange names.

namespace trawl::ingest {

inline constexpr size_t kLongestRange = 4096;

/// `Gi0/1-4,Gi0/7`, `Ethernet1-3,5`, `Ethernet1/1-Ethernet1/4` or `swp1-4`, without blanks.
std::optional<std::vector<std::string>> names_in_list(std::string_view list);

/// `ge-0/[0-1]/[2,4-6]`.
std::optional<std::vector<std::string>> names_in_brackets(std::string_view pattern);

/// From `ge-0/0/1` to `ge-0/0/9`. The two may differ only in their last number.
std::optional<std::vector<std::string>> names_between(std::string_view first,
                                                      std::string_view last);

}  // namespace trawl::ingest
