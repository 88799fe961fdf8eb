#pragma once

#include <map>

#include "ingest/config/statement.h"
#include "ingest/model/acl_rule.h"

namespace trawl::ingest::cisco {

/// The block of each object group, by name.
using ObjectGroups = std::map<std::string_view, Statement>;

/// Reads what follows `permit` or `deny`, in a standard or an extended list. A group of services
/// gives a match for each. Empty if the words are malformed.
std::vector<PacketMatch> read_packet_matches(Words words, bool v6, const ObjectGroups& groups);

}  // namespace trawl::ingest::cisco
