#include "base/utf8.h"

#include <unicode/utf8.h>

namespace trawl {

std::optional<char32_t> read_character(std::string_view text, size_t& offset) {
  UChar32 c = 0;
  U8_NEXT(text, offset, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions)
  return c >= 0 ? std::optional<char32_t>(c) : std::nullopt;
}

}  // namespace trawl
