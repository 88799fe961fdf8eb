#pragma once

#include <string_view>

#include "value/address.h"

namespace trawl::ingest {

/// `r1` for `r1.example.net`. An address stays whole.
inline std::string_view without_domain(std::string_view name) {
  return parse_ip_address(name) ? name : name.substr(0, name.find('.'));
}

}  // namespace trawl::ingest
