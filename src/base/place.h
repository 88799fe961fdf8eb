#pragma once

#include <cstdint>

namespace trawl {

/// A construct in a query's source. It counts tokens, not bytes, so that it holds for every text
/// that differs only in spacing, comments and literals.
struct Place {
  uint32_t file = 0;
  uint32_t first_token = 0;
  uint32_t last_token = 0;

  friend bool operator==(const Place&, const Place&) = default;
};

}  // namespace trawl
