#pragma once

#include "ingest/config/bgp_peers.h"

namespace trawl::ingest::cisco {

class BgpReader {
 public:
  explicit BgpReader(Reading& reading) : reading_(reading) {}

  /// Reads a `router bgp` block. An empty `vrf` is the default one.
  void read(int64_t as_number, std::string_view vrf, const Statement& block);

  void finish() { peers_.add_to(reading_.model); }

 private:
  Reading& reading_;
  BgpPeers peers_;
};

}  // namespace trawl::ingest::cisco
