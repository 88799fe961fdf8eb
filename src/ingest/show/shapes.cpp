#include "ingest/show/shapes.h"

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>

#include "base/blanks.h"

namespace trawl::ingest::show {
namespace {

/// Where the run of characters that pass `test`, starting at `from`, ends.
template <typename Test>
[[gnu::always_inline]] inline size_t run(std::string_view text, const Test& test, size_t from = 0) {
  while (from < text.size() && test(text[from])) ++from;
  return from;
}

std::bitset<256> bytes_that(bool (*test)(char)) {
  std::bitset<256> bytes;
  for (size_t c = 0; c < bytes.size(); ++c) bytes[c] = test(static_cast<char>(c));
  return bytes;
}

constexpr bool is_hex(char c) { return is_digit(c) || ((c | 0x20) >= 'a' && (c | 0x20) <= 'f'); }

/// A test of bytes as a table, which has no branches to mispredict.
class ByteClass {
 public:
  explicit constexpr ByteClass(bool (*test)(char)) {
    for (size_t c = 0; c < has_.size(); ++c) has_[c] = test(static_cast<char>(c));
  }
  bool operator()(char c) const { return has_[static_cast<uint8_t>(c)]; }

 private:
  std::array<bool, 256> has_{};
};

constexpr ByteClass kSeparator([](char c) { return c == ',' || is_blank(c); });
constexpr ByteClass kInItem([](char c) { return c != ',' && !is_blank(c); });
constexpr ByteClass kInAddress([](char c) { return is_hex(c) || c == '.' || c == ':'; });
constexpr ByteClass kInName([](char c) {
  return is_letter(c) || is_digit(c) || c == '/' || c == '.' || c == '-' || c == ':' || c == '_';
});

size_t number(std::string_view text) { return run(text, is_digit); }
size_t letters(std::string_view text) { return run(text, is_letter); }

size_t dotted(std::string_view text) {
  size_t end = number(text);
  while (end > 0 && end + 1 < text.size() && text[end] == '.' && is_digit(text[end + 1])) {
    end = run(text, is_digit, end + 1);
  }
  return end;
}

size_t mac(std::string_view text) {
  constexpr size_t kDotted = 14;
  constexpr size_t kWithColons = 17;
  if (text.size() < kDotted || (text[4] != '.' && text[2] != ':')) return 0;
  bool fits = true;
#pragma GCC unroll 14
  for (size_t i = 0; i < kDotted; ++i) fits &= kInAddress(text[i]);
  const size_t end = fits ? run(text, kInAddress, kDotted) : 0;
  const bool whole = end == kDotted ? text[9] == '.' : end == kWithColons && text[14] == ':';
  return whole ? end : 0;
}

size_t address(std::string_view text) {
  size_t end = number(text);
  int dots = 0;
  for (; end > 0 && end + 1 < text.size() && text[end] == '.' && is_digit(text[end + 1]); ++dots) {
    end = run(text, is_digit, end + 1);
  }
  if (dots > 0) return dots == 3 ? end : 0;
  const std::string_view v6 = text.substr(0, run(text, kInAddress));
  return v6.find("::") != v6.npos || std::ranges::count(v6, ':') == 7 ? v6.size() : 0;
}

size_t prefix(std::string_view text) {
  const size_t end = address(text);
  return end > 0 && text.substr(end).starts_with('/') ? run(text, is_digit, end + 1) : end;
}

size_t name(std::string_view text) {
  if (text.empty() || !is_letter(text[0])) return 0;
  const size_t end = run(text, kInName);
  return text[end - 1] == ':' ? end - 1 : end;
}

size_t port(std::string_view text) {
  const std::string_view found = text.substr(0, name(text));
  return std::ranges::any_of(found, is_digit) ? found.size() : 0;
}

size_t spaced_port(std::string_view text) {
  const size_t family = letters(text);
  const bool spaced =
      family > 0 && family + 1 < text.size() && text[family] == ' ' && is_digit(text[family + 1]);
  return spaced ? run(text, kInName, family + 1) : port(text);
}

size_t ports(std::string_view text) {
  for (std::string_view rest = text, item; !(item = take_item(rest)).empty();) {
    const bool own = item == "Switch" || item == "Router" || item == "Cpu" || item == "CPU";
    if (!own && port(item) == 0) return 0;
  }
  return text.size();
}

size_t vlans(std::string_view text) {
  if (number(text) == 0) return 0;
  return run(text, [](char c) { return is_digit(c) || c == ',' || c == '-'; });
}

size_t speed(std::string_view text) {
  const size_t digits = dotted(text);
  const size_t unit = run(text, is_blank, digits);
  if (digits == 0 || std::string_view("kKmMgGT").find(text.substr(unit, 1)) == text.npos) return 0;
  return run(text, [](char c) { return is_letter(c) || c == '/'; }, unit);
}

size_t age(std::string_view text) {
  if (number(text) == 0) return 0;
  return run(text, [](char c) { return is_digit(c) || is_letter(c) || c == ':' || c == '.'; });
}

size_t code(std::string_view text) {
  constexpr size_t kLongestWord = 5;
  constexpr int kMostWords = 3;
  const auto is_in_code = [](char c) { return !is_blank(c) && c != '.' && c != ':' && c != ','; };
  size_t end = 0;
  for (int words = 0; words < kMostWords; ++words) {
    const size_t start = run(text, is_blank, end);
    const size_t stop = run(text, is_in_code, start);
    const bool whole = stop < text.size() && is_blank(text[stop]);
    if (!whole || stop - start > kLongestWord || is_digit(text[start])) break;
    end = stop;
  }
  return end;
}

size_t initials(std::string_view text) {
  size_t end = 0;
  for (size_t at = 0; at + 1 < text.size() && is_letter(text[at]) && text[at + 1] == ' '; at += 2) {
    end = at + 1;
  }
  return end;
}

size_t capitals(std::string_view text) {
  return run(text, [](char c) { return (c >= 'A' && c <= 'Z') || c == ','; });
}

size_t token(std::string_view text) {
  return run(text, [](char c) { return !is_blank(c); });
}

}  // namespace

Shape shape_named(std::string_view name) {
  static const std::map<std::string_view, Shape> kShapes = {
      {"address", address},     // 192.0.2.1  2001:db8::1
      {"age", age},             // 00:10:02  3w2d
      {"capitals", capitals},   // B,R  BR
      {"code", code},           // O*E2  B E  i L1
      {"dotted", dotted},       // 65001  1.10  0.0.0.1
      {"initials", initials},   // R S I
      {"letters", letters},     // Full
      {"mac", mac},             // 0000.5e00.5301  00:00:5e:00:53:01
      {"name", show::name},     // lo  ge-0/0/0.0
      {"number", number},       // 1500
      {"port", port},           // Gi0/1, and any other name with a digit
      {"ports", ports},         // Gi0/1, Gi0/2  up to the end of the line
      {"prefix", prefix},       // 192.0.2.0/24  192.0.2.0
      {"spaced", spaced_port},  // Gig 0/1  Gi0/1
      {"speed", speed},         // 10Gb/s  1000 Mb/s  2.5G
      {"token", token},         // anything up to a blank
      {"vlans", vlans},         // 1,5-9
  };
  return kShapes.at(name);
}

std::bitset<256> first_bytes_of(Shape shape) {
  static const auto kDigits = bytes_that(is_digit);
  static const auto kLetters = bytes_that(is_letter);
  static const auto kHex = bytes_that(is_hex).set(':');
  if (shape == address || shape == prefix || shape == mac) return kHex;
  if (shape == number || shape == dotted || shape == age || shape == vlans) return kDigits;
  if (shape == name || shape == port || shape == letters) return kLetters;
  return shape == code ? ~kDigits : ~std::bitset<256>();
}

std::string_view take_item(std::string_view& list) {
  list.remove_prefix(run(list, kSeparator));
  const std::string_view item = list.substr(0, run(list, kInItem));
  list.remove_prefix(item.size());
  return item;
}

}  // namespace trawl::ingest::show
