#pragma once

#include "modules/database.h"
#include "sources/databases/dialect.h"

namespace trawl::sources {

/// A remote table, with what it takes to name it and its columns in SQL.
class SqlTable : public remote::Table {
 public:
  modules::Relation relation;
  modules::TableFacts facts;
};

struct Statement {
  std::string sql;
  std::vector<size_t> parameters;  ///< For each, which of the selection's values it is.
};

/// The selection's tables must be SqlTables. The text holds no value.
Statement write_sql(const remote::Selection& selection, const Dialect& dialect, bool with_keys);

}  // namespace trawl::sources
