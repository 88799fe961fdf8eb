#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "value/type.h"
#include "value/word.h"

namespace trawl::pattern {

/// A malformed regex or pattern.
struct SyntaxError {
  std::string message;
  size_t offset = 0;  ///< In bytes, from the start of the body.
};

struct CompiledLiteral {
  std::shared_ptr<Matcher> matcher;  ///< Needs neither the body nor the pool afterwards.
  TypeRef captures = nullptr;        ///< The T of `Regex<T>`, `Pattern<T>` and so on.
};

// Each takes what stands between the backticks, and throws a SyntaxError.

CompiledLiteral compile_regex(std::string_view body, TypePool& types);
CompiledLiteral compile_line_pattern(std::string_view body, TypePool& types);
CompiledLiteral compile_block_pattern(std::string_view body, TypePool& types);

}  // namespace trawl::pattern
