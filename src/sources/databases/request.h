#pragma once

#include "sources/databases/database.h"

namespace trawl::sources {

/// The selection's tables must be SqlTables of that database.
std::shared_ptr<const remote::Request> sql_request(std::shared_ptr<Database> database,
                                                   const remote::Selection& selection);

}  // namespace trawl::sources
