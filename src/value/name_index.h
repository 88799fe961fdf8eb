#pragma once

#include <bit>
#include <cstdint>
#include <string_view>
#include <vector>

#include "value/type.h"

namespace trawl {

/// Finds a field or an alternative by name, several times as fast as Type::find.
class NameIndex {
 public:
  static constexpr uint32_t kAbsent = UINT32_MAX;

  explicit NameIndex(const std::vector<Field>& fields) : slots_(std::bit_ceil(fields.size() * 4)) {
    for (uint32_t i = 0; i < fields.size(); ++i) {
      slots_[slot_of(fields[i].name)] = {fields[i].name, i};
    }
  }

  uint32_t find(std::string_view name) const { return slots_[slot_of(name)].index; }

 private:
  struct Slot {
    std::string_view name;
    uint32_t index = kAbsent;
  };

  /// The slot that holds `name`, or else the free one where it belongs.
  size_t slot_of(std::string_view name) const {
    size_t slot = name.size();
    if (!name.empty()) slot += name.front() * 31 + name[name.size() / 2] * 11 + name.back() * 5;
    for (;; ++slot) {
      slot &= slots_.size() - 1;
      if (slots_[slot].index == kAbsent || slots_[slot].name == name) return slot;
    }
  }

  std::vector<Slot> slots_;
};

}  // namespace trawl
