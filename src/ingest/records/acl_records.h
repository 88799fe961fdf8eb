#pragma once

#include "ingest/model/acl_rule.h"

namespace trawl::ingest {

/// An AclEntry. `first_line` is where the configuration starts in its file.
Word acl_record(const AclRule& rule, uint32_t first_line, Arena& arena);

}  // namespace trawl::ingest
