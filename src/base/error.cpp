#include "base/error.h"

#include <fmt/core.h>

#include <cstdlib>

namespace trawl {

void fail(std::string_view message) { throw Fault{std::string(message)}; }

void broken_invariant(std::string_view what, std::source_location where) {
  fmt::print(stderr, "trawl: internal error in {}, line {}: expected {}\n", where.function_name(),
             where.line(), what);
  std::abort();
}

}  // namespace trawl
