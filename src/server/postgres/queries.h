#pragma once

#include "server/postgres/failure.h"
#include "server/postgres/login.h"
#include "server/postgres/tree.h"
#include "server/sql_access.h"

namespace trawl::server::postgres {

/// Whether it gives rows: it is a SELECT or a SHOW.
bool is_query(const Statement& statement);

/// Hands a query to logical SQL or to the catalog. Without `stop`, only its columns are wanted, and
/// no data is read. Throws a Failure.
SqlResult answer_query(Site& site, const User& user, const Login& login, const Statement& statement,
                       const SqlParameters& parameters, const StopSignal* stop);

}  // namespace trawl::server::postgres
