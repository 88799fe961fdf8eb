#pragma once

#include <bitset>
#include <string>
#include <string_view>

#include "value/sets.h"

namespace trawl::engine {

/// Some of the partitions.
class Partitions {
 public:
  /// All of them.
  Partitions() { members_.set(); }

  /// From text such as `0-2047,4000`. Throws an Error of kind kUsage.
  explicit Partitions(std::string_view text);

  bool is_all() const { return members_.all(); }
  const std::bitset<kPartitions>& members() const { return members_; }
  bool has_key(std::string_view key) const { return members_[partition_of(key)]; }

  /// The shortest text that gives them.
  std::string text() const;

 private:
  std::bitset<kPartitions> members_;
};

}  // namespace trawl::engine
