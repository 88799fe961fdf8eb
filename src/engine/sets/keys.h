#pragma once

#include <string>
#include <string_view>

#include "value/view.h"

namespace trawl::engine {

bool is_snapshot_set(std::string_view set);

/// How a query reads a set: `network.devices`, or `network.extensions.NAME.value`.
std::string source_of(std::string_view set);

/// The start of a query over a set, with a space after it. Its variable is `record`, also called
/// `device`, `endpoint` or `row`.
std::string loop_over(std::string_view set);

/// The stored record of `devices` or `endpoints` that has this name; null if none has.
Word find_record(const View& view, std::string_view set, std::string_view name);

}  // namespace trawl::engine
