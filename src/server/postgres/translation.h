#pragma once

#include <functional>

#include "semantic/plan.h"
#include "server/postgres/tree.h"

namespace trawl::server::postgres {

/// A query in SQLite's dialect. It names no table, column or function that the catalog lacks.
struct Translation {
  std::string sql;
  std::vector<semantic::ResultColumn> columns;  ///< Each a string, an integer or a Bool.
};

/// Those of a table of catalog.sql; none if there is no such table.
using ColumnsOf = std::function<std::vector<semantic::ResultColumn>(const std::string& table)>;

/// Translates a SELECT of the catalog, or a SHOW.
///
/// Any other table of the catalog is empty, and has whatever columns are asked of it. A function or
/// an operator that is unknown fails only if it is evaluated. So a tool may ask about triggers or
/// policies in any words, and learns that there are none. Throws a Failure or a semantic::Mistake.
Translation translate(const Statement& statement, const ColumnsOf& columns_of);

}  // namespace trawl::server::postgres
