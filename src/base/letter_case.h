#pragma once

#include <algorithm>
#include <string_view>

namespace trawl {

/// Whether they differ only in the case of A to Z.
constexpr bool equal_ignoring_case(std::string_view a, std::string_view b) {
  const auto lower = [](char c) { return c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : c; };
  return std::ranges::equal(a, b, {}, lower, lower);
}

}  // namespace trawl
