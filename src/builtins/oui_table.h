#pragma once

#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "value/address.h"

namespace trawl::builtins {

/// Who owns each block of MAC addresses.
class OuiTable {
 public:
  /// Adds one of the IEEE's registries (MA-L, MA-M, MA-S), in the CSV form that it publishes.
  /// `bytes` are those of the file called `name`. Throws an Error of kind kInput with the place.
  void add_registry(std::string_view name, std::string bytes);

  /// The owner of the longest block that holds the address.
  std::optional<std::string_view> assignee(MacAddress mac) const;

 private:
  /// By a block's leading hex digits, with a 1 before them.
  std::unordered_map<uint64_t, std::string> owners_;
};

/// The alternatives of the enum Vendor that an owner's name points to, in alphabetical order.
std::vector<std::string_view> vendors_of(std::string_view assignee);

}  // namespace trawl::builtins
