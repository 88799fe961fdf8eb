#include "ingest/capture/text_search.h"

#include <cstdint>

#include "base/vectorize.h"

namespace trawl::ingest {
namespace {

constexpr size_t kBlock = 512;

/// Whether the word's first and last bytes are in their places for some start within a block.
TRAWL_VECTORIZE bool may_start_in(const char* block, std::string_view word) noexcept {
  const char* lasts = block + word.size() - 1;
  const char first = word.front();
  const char last = word.back();
  uint8_t found = 0;
  for (size_t i = 0; i < kBlock; ++i) {
    found |= static_cast<uint8_t>(block[i] == first) & static_cast<uint8_t>(lasts[i] == last);
  }
  return found != 0;
}

}  // namespace

bool contains(std::string_view text, std::string_view word) {
  for (const size_t reach = kBlock + word.size() - 1; text.size() >= reach;
       text.remove_prefix(kBlock)) {
    if (may_start_in(text.begin(), word) && text.substr(0, reach).find(word) != text.npos)
      return true;
  }
  return text.find(word) != text.npos;
}

}  // namespace trawl::ingest
