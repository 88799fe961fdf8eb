#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace trawl::store {

/// The distinct strings of a run, numbered from 0 as they arrive.
class StringSet {
 public:
  /// Gives the string's number.
  uint32_t add(std::string_view text);

  uint32_t size() const { return static_cast<uint32_t>(starts_.size() - 1); }
  size_t memory() const { return bytes_.size() + starts_.size() * kOverheadPerString; }

  struct Sorted {
    std::string heap;             ///< Each string after its header, as in a snapshot.
    std::vector<uint32_t> ranks;  ///< Each string's place in that order, by number.
  };

  /// Leaves the set empty.
  Sorted take_sorted();

 private:
  static constexpr size_t kOverheadPerString = 32;

  struct Slot {
    uint32_t hash = 0;
    uint32_t number = UINT32_MAX;
  };

  struct SortKey {
    uint64_t bytes = 0;
    uint32_t number = 0;
  };

  std::string_view text_of(uint32_t number) const {
    return {&bytes_[starts_[number]], starts_[number + 1] - starts_[number]};
  }

  void grow();
  /// Sorts strings that are alike in their first `depth` bytes, mostly by comparing numbers.
  void sort_from(size_t depth, std::span<SortKey> keys) const;

  std::string bytes_;
  std::vector<size_t> starts_ = {0};
  std::vector<Slot> slots_;
};

}  // namespace trawl::store
