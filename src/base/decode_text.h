#pragma once

#include <string>

namespace trawl {

/// A file's bytes as valid UTF-8. A byte-order mark names the encoding and is dropped; without one
/// the encoding is UTF-8. What is not valid in it becomes U+FFFD. Line ends stay as they are.
///
/// Throws an Error of kind kInput for more than 512 MB that is not all ASCII.
std::string decode_text(std::string bytes);

}  // namespace trawl
