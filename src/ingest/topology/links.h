#pragma once

#include "ingest/topology/outline.h"

namespace trawl::ingest {

/// One end of a cable, as the device at that end has it.
struct Cable {
  uint32_t far_device = 0;  ///< An index among the outlines.
  std::string port;
  std::string far_port;
  friend auto operator<=>(const Cable&, const Cable&) = default;
};

/// For each device its cables, in order. One that either end saw is at both.
std::vector<std::vector<Cable>> find_cables(const std::vector<Outline>& devices);

}  // namespace trawl::ingest
