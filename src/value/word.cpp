#include "value/word.h"

#include <algorithm>

#include "base/error.h"

namespace trawl {

bool is_plain_text(std::string_view text) {
  if (text.substr(0, 1).find_first_of("=+-@ ") == 0) return false;
  return std::ranges::all_of(
      text, [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != ',' && c != '\\'; });
}

void fail_too_long() { fail("a String cannot be longer than 2 GB"); }

}  // namespace trawl
