#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

// Tests on text that lies in a String, and so is followed by padding that may be read. They take
// sixteen bytes at a time, and on short text are far quicker than a call to the C library.

namespace trawl {

using SixteenBytes = uint8_t __attribute__((vector_size(16)));

inline SixteenBytes load_sixteen(const char* at) {
  SixteenBytes bytes;
  std::memcpy(&bytes, at, sizeof bytes);
  return bytes;
}

/// The first `count` lanes of a comparison, as a byte each.
inline __uint128_t first_lanes(auto marks, size_t count) {
  constexpr SixteenBytes kLanes = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
  const auto end = static_cast<uint8_t>(std::min(count, sizeof kLanes));
  return std::bit_cast<__uint128_t>(marks & (kLanes < end));
}

/// Whether `mark(bytes)` picks out no byte of `text`.
template <class Mark>
bool none_marked(std::string_view text, Mark mark) {
  for (size_t i = 0; i < text.size(); i += sizeof(SixteenBytes)) {
    if (first_lanes(mark(load_sixteen(text.data() + i)), text.size() - i) != 0) return false;
  }
  return true;
}

inline bool equal_padded(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  for (size_t i = 0; i < a.size(); i += sizeof(SixteenBytes)) {
    const auto differ = load_sixteen(a.data() + i) != load_sixteen(b.data() + i);
    if (first_lanes(differ, a.size() - i) != 0) return false;
  }
  return true;
}

/// As `text.find(part)`. It compares only where both the first and the last byte fit.
inline size_t find_padded(std::string_view text, std::string_view part) {
  if (part.empty() || part.size() > text.size()) return part.empty() ? 0 : text.npos;
  const size_t starts = text.size() - part.size() + 1;
  const auto front = static_cast<uint8_t>(part.front());
  const auto back = static_cast<uint8_t>(part.back());
  for (size_t i = 0; i < starts; i += sizeof(SixteenBytes)) {
    const char* at = text.data() + i;
    const auto fit = (load_sixteen(at) == front) & (load_sixteen(at + part.size() - 1) == back);
    __uint128_t lanes = first_lanes(fit, starts - i);
    while (lanes != 0) {
      const auto low = static_cast<uint64_t>(lanes);
      const int bit = low != 0 ? std::countr_zero(low)
                               : 64 + std::countr_zero(static_cast<uint64_t>(lanes >> 64));
      if (equal_padded({at + bit / 8, part.size()}, part)) return i + bit / 8;
      lanes ^= __uint128_t{0xff} << bit;
    }
  }
  return text.npos;
}

}  // namespace trawl
