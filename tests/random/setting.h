#pragma once

#include <cstdint>
#include <cstdlib>
#include <string>

namespace trawl::testing {

/// A number from the environment, such as how many queries to try.
inline uint64_t setting(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

}  // namespace trawl::testing
