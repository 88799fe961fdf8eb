#pragma once

#include <optional>
#include <string>
#include <vector>

#include "ingest/model/constant.h"
#include "value/address.h"

namespace trawl::ingest {

/// A device's MAC addresses. Its entries share their lists of ports, so that none allocates.
struct MacTable {
  struct Entry {
    MacAddress address;
    std::optional<int64_t> vlan;
    uint32_t ports = 0;  ///< Which of `port_lists`.
    bool is_static = false;
    bool is_tunnelled = false;
  };

  /// Sorts the entries, and makes one of those with the same address and VLAN: it has the ports of
  /// all, and is static if the last is.
  void settle();

  std::vector<Entry> entries;
  std::vector<std::vector<std::string>> port_lists;  ///< In any spelling.
};

}  // namespace trawl::ingest
