#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace trawl::engine {

/// How far a scan has got. It holds no data, and is good on any machine that has the snapshot.
///
/// Records are taken in the order of their set, so all partitions advance together: each is done up
/// to the position `begin`. Of the rows that the records from there up to `end` give, `skip` are.
struct Cursor {
  // What it is for. The last two are hashes.
  std::string snapshot;
  std::string partitions;
  std::string query;
  std::string data;

  uint32_t begin = 0;
  uint32_t end = 0;
  uint64_t skip = 0;
  bool done = false;

  /// Throws an Error of kind kUsage unless `json` is what `to_json` gave.
  static Cursor from_json(std::string_view json);
  std::string to_json() const;
};

}  // namespace trawl::engine
