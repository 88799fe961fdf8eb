#pragma once

#include "semantic/plan.h"
#include "server/site.h"

/// Logical SQL for somebody who has logged in, whatever protocol brought it.
namespace trawl::server {

using SqlParameters = std::vector<std::optional<std::string>>;
using SqlColumns = std::vector<semantic::ResultColumn>;

/// Who asks, and of what.
struct SqlCaller {
  Site& site;
  const User& user;
  SnapshotRef snapshot;  ///< The current one. The time series reach back from it.
};

struct SqlResult {
  SqlColumns columns;
  TableRef rows;
  std::string plan;
  engine::CacheUse result_cache = engine::CacheUse::kOff;
};

/// Reads no data. Throws what engine::SqlQuery does.
SqlColumns describe_sql(const SqlCaller& caller, const std::string& sql,
                        const SqlParameters& parameters);

/// Waits for the rows, and logs the request. Throws what engine::SqlQuery does.
SqlResult run_sql(const SqlCaller& caller, const std::string& sql, const SqlParameters& parameters,
                  const StopSignal& stop);

/// Those that the user may see, each with only the items that they may see.
std::vector<semantic::SubjectArea> visible_areas(const Site& site, const User& user);

/// None if the item cannot be planned; a request for it would say why.
std::optional<TypeKind> item_type(const SqlCaller& caller, const semantic::SubjectArea& area,
                                  const semantic::SubjectArea::Item& item);

/// Between two of `quote`, as SQL writes a string or a name.
std::string sql_quoted(std::string_view text, char quote);

}  // namespace trawl::server
