#include "vector/vector.h"

#include "base/vectorize.h"

namespace trawl {

TRAWL_VECTORIZE bool all_inline(std::span<const Word> words) noexcept {
  Word others = 0;
  for (const Word word : words) others |= word <= kLastBoxed ? 1 : 0;
  return others == 0;
}

TRAWL_VECTORIZE bool none_boxed(std::span<const Word> words) noexcept {
  Word boxed = 0;
  // Subtracting one moves null, the least word, out of the boxed range.
  for (const Word word : words) boxed |= static_cast<Word>(word - uint64_t{1}) < kLastBoxed ? 1 : 0;
  return boxed == 0;
}

TRAWL_VECTORIZE WordRange range_of(std::span<const Word> words) noexcept {
  Word least = INT64_MAX;
  Word greatest = INT64_MIN;
  for (const Word word : words) {
    least = word < least ? word : least;
    greatest = word > greatest ? word : greatest;
  }
  return {least, greatest};
}

}  // namespace trawl
