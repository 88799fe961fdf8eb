#pragma once

#include "ingest/config/rules.h"

namespace trawl::ingest::cisco {

class OspfReader {
 public:
  explicit OspfReader(Reading& reading) : reading_(reading) {}

  /// A `router ospf` block. `process` may be empty, and `vrf` is for the default one.
  void add(std::string_view process, std::string_view vrf, const Statement& block) {
    blocks_.push_back({process, vrf.empty() ? kDefaultVrf : vrf, block});
  }

  /// Reads the blocks and puts interfaces in their areas. The interfaces must be complete.
  void finish();

 private:
  struct Block {
    std::string_view process;
    std::string_view vrf;
    Statement statement;
  };

  Reading& reading_;
  std::vector<Block> blocks_;
};

}  // namespace trawl::ingest::cisco
