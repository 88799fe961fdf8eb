#include "base/hash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

#if defined(__x86_64__) && __has_include(<xxh_x86dispatch.h>)
#define TRAWL_WIDE_HASH
// NOLINTNEXTLINE(readability-identifier-naming): the library's, whose header cannot be inlined.
extern "C" uint64_t XXH3_64bits_dispatch(const void* bytes, size_t size);
#endif

namespace trawl {

uint64_t hash_bytes(std::string_view bytes) {
#ifdef TRAWL_WIDE_HASH
  // The same hash, with the widest vectors that the machine has.
  constexpr size_t kWorthACall = 1024;
  if (bytes.size() >= kWorthACall) return XXH3_64bits_dispatch(bytes.data(), bytes.size());
#endif
  return XXH3_64bits(bytes.data(), bytes.size());
}

}  // namespace trawl
