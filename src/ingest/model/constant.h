#pragma once

#include <string_view>

namespace trawl::ingest {

/// A constant of one of the enums of network.schema, by name, such as "IF_LOOPBACK". Its text must
/// be a literal. Empty for "not captured".
using Constant = std::string_view;

inline constexpr std::string_view kDefaultVrf = "default";

}  // namespace trawl::ingest
