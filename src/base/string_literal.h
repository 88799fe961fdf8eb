#pragma once

#include <string>
#include <string_view>

namespace trawl {

struct StringLiteral {
  std::string value;
  size_t size = 0;           ///< How much of the text it takes up, quotes included.
  std::string_view problem;  ///< Empty if it is well formed.
  size_t problem_offset = 0;
};

/// Reads the NQE string literal that `text` starts with, from its opening quote. One that is never
/// closed ends with its line.
StringLiteral read_string_literal(std::string_view text);

}  // namespace trawl
