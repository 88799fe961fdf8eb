#pragma once

#include <array>
#include <charconv>
#include <cstdint>
#include <cstring>

/// The text of integers and IPv4 addresses, for loops that write millions. Each function needs
/// kShortTextRoom bytes at `at`, may clobber them all, and returns the end of its text.
namespace trawl {

inline constexpr size_t kShortTextRoom = 24;

/// The digits of each number below 1000, and in the last byte how many there are.
inline constexpr auto kSmallNumbers = [] {
  std::array<std::array<char, 4>, 1000> numbers{};
  for (int n = 0; n < 1000; ++n) {
    for (const int unit : {100, 10, 1}) {
      if (n >= unit || unit == 1)
        numbers[n][numbers[n][3]++] = static_cast<char>('0' + n / unit % 10);
    }
  }
  return numbers;
}();

inline char* write_small_number(char* at, uint32_t number) {
  std::memcpy(at, kSmallNumbers[number].data(), 4);
  return at + kSmallNumbers[number][3];
}

/// `number` is below 100, and gets a leading zero if need be.
inline char* write_two_digits(char* at, uint32_t number) {
  std::memcpy(at, &kSmallNumbers[100 + number][1], 2);
  return at + 2;
}

inline char* write_integer(char* at, int64_t number) {
  if (number < 0 || number >= 100'000) return std::to_chars(at, at + kShortTextRoom, number).ptr;
  const auto small = static_cast<uint32_t>(number);
  if (small < 1000) return write_small_number(at, small);
  return write_two_digits(write_small_number(at, small / 100), small % 100);
}

inline char* write_ipv4(char* at, uint32_t bits) {
#pragma GCC unroll 4
  for (int shift = 24; shift >= 0; shift -= 8) {
    at = write_small_number(at, bits >> shift & 0xff);
    *at++ = '.';
  }
  return at - 1;
}

/// `subnet` is the inline word of one.
inline char* write_ipv4_subnet(char* at, int64_t subnet) {
  at = write_ipv4(at, static_cast<uint32_t>(subnet));
  *at++ = '/';
  return write_small_number(at, static_cast<uint32_t>(subnet >> 32));
}

}  // namespace trawl
