#pragma once

#include <string>
#include <string_view>

namespace trawl {

inline constexpr std::string_view kUtf8Mark = "\xef\xbb\xbf";

/// Whether `bytes` start with a byte-order mark of UTF-16.
inline bool starts_as_utf16(std::string_view bytes) {
  return bytes.starts_with("\xff\xfe") || bytes.starts_with("\xfe\xff");
}

bool is_ascii(std::string_view bytes) noexcept;

/// A file's bytes as valid UTF-8. A byte-order mark names the encoding and is dropped; without one
/// the encoding is UTF-8. What is not valid in it becomes U+FFFD. Line ends stay as they are.
///
/// Throws an Error of kind kInput for more than 512 MB that is not all ASCII.
std::string decode_text(std::string bytes);

}  // namespace trawl
