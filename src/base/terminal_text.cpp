#include "base/terminal_text.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <clocale>
#include <cwchar>

namespace trawl {
namespace {

struct Character {
  wchar_t code = 0;
  size_t bytes = 1;
  size_t width = 1;
  bool valid = true;
};

/// Makes the C library read UTF-8 on this thread, whatever the user's locale.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t kUtf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(kUtf8);
  }
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

Character first_character(std::string_view text) {
  const auto lead = static_cast<unsigned char>(text.front());
  if (lead < 0x80) return {.code = lead};
  const Utf8Locale locale;
  std::mbstate_t state{};
  wchar_t code = 0;
  const size_t bytes = std::mbrtowc(&code, text.data(), text.size(), &state);
  if (bytes > text.size()) return {.code = lead, .valid = false};
  const int width = wcwidth(code);
  return {.code = code, .bytes = bytes, .width = width < 0 ? 1 : static_cast<size_t>(width)};
}

bool is_control(wchar_t code) { return code < 0x20 || (code >= 0x7f && code < 0xa0); }

bool changes_layout(wchar_t code) {
  return (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

std::string escape(wint_t code) {
  switch (code) {
    case '\n': return "\\n";
    case '\r': return "\\r";
    case '\t': return "\\t";
    default: break;
  }
  return code < 0x100 ? fmt::format("\\x{:02x}", code) : fmt::format("\\u{:04x}", code);
}

}  // namespace

bool is_printable_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char c) { return c >= ' ' && c <= '~'; });
}

std::string harmless(std::string_view text) {
  if (is_printable_ascii(text)) return std::string(text);
  std::string shown;
  while (!text.empty()) {
    const Character next = first_character(text);
    if (!next.valid || is_control(next.code) || changes_layout(next.code)) {
      shown += escape(std::bit_cast<wint_t>(next.code));
    } else {
      shown += text.substr(0, next.bytes);
    }
    text.remove_prefix(next.bytes);
  }
  return shown;
}

size_t display_width(std::string_view text) {
  if (is_printable_ascii(text)) return text.size();
  size_t width = 0;
  while (!text.empty()) {
    const Character next = first_character(text);
    width += next.width;
    text.remove_prefix(next.bytes);
  }
  return width;
}

std::string_view fitting_prefix(std::string_view text, size_t columns) {
  size_t size = 0;
  while (size < text.size()) {
    const Character next = first_character(text.substr(size));
    if (next.width > columns) break;
    columns -= next.width;
    size += next.bytes;
  }
  return text.substr(0, size);
}

std::string styled(std::string_view text, Style style, bool colour) {
  constexpr std::array kCodes = {"1", "2", "1;31", "1;33", "1;34"};
  if (!colour) return std::string(text);
  return fmt::format("\x1b[{}m{}\x1b[0m", kCodes.at(static_cast<size_t>(style)), text);
}

}  // namespace trawl
