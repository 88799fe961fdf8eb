#pragma once

#include <cstring>
#include <string_view>

#include "base/hash.h"

namespace trawl::ingest {

/// The name of a type, field or constant of the data model, reduced to one number. For a literal
/// the compiler works that out, so no text is compared for each field of each record.
class SchemaName {
 public:
  // NOLINTBEGIN(google-explicit-constructor): names are written as texts.
  [[gnu::always_inline]] SchemaName(std::string_view name) : key_(key_of(name)) {}
  [[gnu::always_inline]] SchemaName(const char* name) : SchemaName(std::string_view(name)) {}
  // NOLINTEND(google-explicit-constructor)

  uint64_t key() const { return key_; }
  bool empty() const { return key_ == 0; }

 private:
  /// Of the start, the middle and the end.
  template <class Chunk>
  [[gnu::always_inline]] static uint64_t mix(std::string_view name) {
    const auto add = [name](uint64_t key, size_t start) __attribute__((always_inline)) {
      Chunk chunk = 0;
      std::memcpy(&chunk, &name[start], sizeof chunk);
      return hash_combine(key, chunk);
    };
    const size_t last = name.size() - sizeof(Chunk);
    return add(add(add(name.size() << 56, 0), last / 2), last);
  }

  [[gnu::always_inline]] static uint64_t key_of(std::string_view name) {
    if (name.size() > 3 * sizeof(uint64_t)) return hash_bytes(name);
    if (name.size() >= sizeof(uint64_t)) return mix<uint64_t>(name);
    if (name.size() >= sizeof(uint32_t)) return mix<uint32_t>(name);
    return name.empty() ? 0 : mix<uint8_t>(name);
  }

  uint64_t key_;
};

}  // namespace trawl::ingest
