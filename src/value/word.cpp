#include "value/word.h"

#include <array>

#include "base/error.h"

namespace trawl {

bool is_plain_text(std::string_view text) {
  const char first = text.empty() ? 'a' : text[0];
  if (first == '=' || first == '+' || first == '-' || first == '@' || first == ' ') return false;
  static constexpr auto kPlain = [] {
    std::array<uint8_t, 256> plain{};
    for (size_t c = ' '; c <= '~'; ++c) plain[c] = c != '"' && c != ',' && c != '\\' ? 1 : 0;
    return plain;
  }();
  uint8_t all = 1;
  for (const char c : text) all &= kPlain[static_cast<uint8_t>(c)];
  return all != 0;
}

void fail_too_long() { fail("a String cannot be longer than 2 GB"); }

}  // namespace trawl
