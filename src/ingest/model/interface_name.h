#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "ingest/model/constant.h"

namespace trawl::ingest {

/// The same text for every spelling of one name: `Gi0/1`, `Gig 0/1` and `GigabitEthernet0/1`.
std::string interface_key(std::string_view name);

/// Whether a name starts as one in Cisco's style does, such as `Gi` or `Vlan`.
bool has_cisco_family(std::string_view name);

inline constexpr size_t kMostCiscoSpellings = 6;

/// Visits the long and the short form of a name in Cisco's style, each in lower case too. A name in
/// any other style has none.
void for_each_cisco_spelling(std::string_view name,
                             const std::function<void(std::string_view)>& visit);

/// `Gi0/1` for `Gi0/1.10`, and `ge-0/0/0` for `ge-0/0/0.0`. Empty for a name without a unit.
std::string_view parent_name(std::string_view name);

/// The constant of IfaceType that a name implies; for a unit, the type of its parent.
Constant type_from_name(std::string_view name);

/// The digits that end a name, as in `Vlan10` and `irb.10`. Empty if there are none.
std::string_view trailing_number(std::string_view name);

}  // namespace trawl::ingest
