#pragma once

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cstdint>
#include <cstdlib>
#include <string>

#include "base/error.h"
#include "random/choices.h"

namespace trawl::testing {

/// A number from the environment, such as how many queries to try.
inline uint64_t setting(const char* name, uint64_t otherwise) {
  const char* text = std::getenv(name);
  return text != nullptr ? std::stoull(text) : otherwise;
}

/// Calls `test` with the choices of each seed, until one fails.
template <class Test>
uint64_t for_each_seed(uint64_t usual_count, Test test) {
  const uint64_t first = setting("TRAWL_FIRST_SEED", 1);
  const uint64_t count = setting("TRAWL_QUERIES", usual_count);
  for (uint64_t seed = first; seed < first + count && !::testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Choices choices(seed);
    try {
      test(choices);
    } catch (const Error& error) {
      // Only a case that is too large to evaluate plainly may be passed over.
      EXPECT_EQ(error.kind(), Error::Kind::kRun) << error.what();
    }
  }
  return count;
}

}  // namespace trawl::testing
