#include "ingest/capture/text_search.h"

#include <cstdint>

#include <algorithm>
#include <array>
#include "base/vectorize.h"

namespace trawl::ingest {
namespace {

constexpr size_t kBlock = 2048;

/// Whether the word's first, middle and last bytes are in their places for some start within a
/// block.
TRAWL_VECTORIZE bool may_start_in(const char* block, std::string_view word) noexcept {
  const char* middles = block + word.size() / 2;
  const char* lasts = block + word.size() - 1;
  const char first = word.front();
  const char middle = word[word.size() / 2];
  const char last = word.back();
  uint8_t least = UINT8_MAX;
  for (size_t i = 0; i < kBlock; ++i) {
    const auto unlike =
        static_cast<uint8_t>((block[i] ^ first) | (middles[i] ^ middle) | (lasts[i] ^ last));
    least = std::min(least, unlike);
  }
  return least == 0;
}

/// Whether a text has one of five bytes, which need not differ.
TRAWL_VECTORIZE bool has_one_of(std::string_view text, std::array<char, 5> bytes) noexcept {
  const auto [a, b, c, d, e] = bytes;
  uint8_t found = 0;
  for (const char byte : text) {
    const auto is = [byte](char wanted) { return static_cast<uint8_t>(byte == wanted); };
    found |= is(a) | is(b) | is(c) | is(d) | is(e);
  }
  return found != 0;
}

}  // namespace

bool contains_any(std::string_view text, std::string_view bytes) {
  std::array<char, 5> wanted{};
  for (size_t i = 0; i < wanted.size(); ++i) wanted[i] = bytes[std::min(i, bytes.size() - 1)];
  for (size_t start = 0; start < text.size(); start += kBlock) {
    if (has_one_of(text.substr(start, kBlock), wanted)) return true;
  }
  return false;
}

bool contains(std::string_view text, std::string_view word) {
  for (const size_t reach = kBlock + word.size() - 1; text.size() >= reach;
       text.remove_prefix(kBlock)) {
    if (may_start_in(text.begin(), word) && text.substr(0, reach).find(word) != text.npos)
      return true;
  }
  return text.find(word) != text.npos;
}

}  // namespace trawl::ingest
