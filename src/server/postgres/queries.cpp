#include "server/postgres/queries.h"

#include <algorithm>

#include "base/utf8.h"
#include "server/postgres/catalog.h"
#include "server/warning.h"

namespace trawl::server::postgres {
namespace {

bool is_logical_sql(const SqlCaller& caller, const Statement& statement,
                    const SqlParameters& parameters) {
  if (!statement.node["SelectStmt"]) return false;
  const std::vector<Node> tables = statement.node.find_all("RangeVar");
  if (!tables.empty()) return std::ranges::none_of(tables, is_in_catalog);
  // With no table to go by, `SELECT version()` differs from `SELECT 1` only in what it calls.
  try {
    return caller.snapshot && !describe_sql(caller, statement.sql, parameters).empty();
  } catch (const semantic::Mistake&) {
    // A column with no FROM is a mistake that logical SQL explains better.
    return statement.node.find_all("fromClause").empty() &&
           !statement.node.find_all("ColumnRef").empty();
  }
}

SqlResult route(Site& site, const User& user, const Login& login, const Statement& statement,
                const SqlParameters& parameters, const StopSignal* stop) {
  const std::shared_ptr<const Atlas> atlas = site.networks.atlas();
  const Network& network = atlas->network(login.network_id);
  SqlCaller caller{site, user, network.snapshots.empty() ? nullptr : network.latest()};
  if (!is_logical_sql(caller, statement, parameters)) {
    return query_catalog(caller, login.database, statement, parameters);
  }
  caller.snapshot = network.latest();
  if (stop == nullptr) return {describe_sql(caller, statement.sql, parameters)};
  return run_sql(caller, statement.sql, parameters, *stop);
}

Failure failure_for(const semantic::Mistake& mistake, const Statement& statement) {
  Failure failure(code::kBadRequest, mistake.what());
  failure.position =
      statement.characters_before + count_characters(statement.sql.substr(0, mistake.offset())) + 1;
  return failure;
}

Failure failure_for(const Error& error) {
  if (error.kind() == Error::Kind::kUsage) return {code::kBadRequest, error.what()};
  if (error.kind() == Error::Kind::kRun) return {code::kDataError, error.what()};
  if (error.kind() == Error::Kind::kCancelled) return {code::kCancelled, "the query was cancelled"};
  // The details may name files, or devices that the caller cannot see.
  warn(std::string("a query in SQL failed: ") + error.what());
  return {code::kInternalError, "the server failed; its standard error says why"};
}

}  // namespace

bool is_query(const Statement& statement) {
  return statement.node["SelectStmt"] || statement.node["VariableShowStmt"];
}

SqlResult answer_query(Site& site, const User& user, const Login& login, const Statement& statement,
                       const SqlParameters& parameters, const StopSignal* stop) {
  try {
    return route(site, user, login, statement, parameters, stop);
  } catch (const semantic::Mistake& mistake) {
    throw failure_for(mistake, statement);
  } catch (const engine::Busy& busy) {
    throw Failure(code::kBusy, busy.what());
  } catch (const Error& error) {
    throw failure_for(error);
  } catch (const Fault& fault) {
    throw Failure(code::kDataError, fault.message);
  }
}

}  // namespace trawl::server::postgres
