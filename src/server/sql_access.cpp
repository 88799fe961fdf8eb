#include "server/sql_access.h"

#include <algorithm>

#include "engine/source_catalog.h"
#include "engine/sql/sql_query.h"
#include "server/api/job_label.h"

namespace trawl::server {
namespace {

using Clock = std::chrono::steady_clock;

semantic::Role model_role(const User& user) {
  return user.role.level == Level::kAdmin ? semantic::Role() : user.role.name;
}

/// The snapshots of its network, up to and including this one.
std::vector<SnapshotRef> history_of(const Site& site, const SnapshotRef& last) {
  const std::shared_ptr<const Atlas> atlas = site.networks.atlas();
  std::vector<SnapshotRef> history;
  for (const SnapshotRef& each : atlas->network(last->network_id).snapshots) {
    if (each->created < last->created) history.push_back(each);
  }
  history.push_back(last);
  return history;
}

engine::SqlAccess access_for(const SqlCaller& caller, const StopSignal* stop) {
  const std::vector<SnapshotRef> history = history_of(caller.site, caller.snapshot);
  engine::SqlAccess access;
  for (const SnapshotRef& each : history) access.snapshots.push_back(each->stored);
  access.prepare = [&caller](engine::QueryText text) {
    const std::shared_ptr<const Repository> org = caller.site.library.repository();
    const RepositoryModules modules(*org, org->head());
    return caller.site.service.prepare(
        std::move(text), {.modules = &modules,
                          .catalog = engine::with_sources_of(caller.site.settings.sources,
                                                             caller.snapshot->whole().catalog)});
  };
  access.dataset = [&caller, history](size_t snapshot, const engine::Query& query) {
    engine::Dataset data = caller.site.dataset(*history[snapshot], caller.user.role.rights);
    engine::require_same_tables(query, data);
    return engine::with_sources(std::move(data), query);
  };
  access.on_answer = [&caller, history, began = Clock::now()](const engine::Query& query,
                                                              size_t snapshot,
                                                              const engine::Answer& answer) {
    caller.site.record(
        {caller.user.name, history[snapshot]->id, "", query, answer, false, Clock::now() - began});
  };
  access.user = caller.user.name;
  access.role = model_role(caller.user);
  access.label = JobLabel::of(caller.user.role.rights, *caller.snapshot, "").text();
  access.stop = stop;
  return access;
}

engine::Outcome outcome_of(const Error& error) {
  if (error.kind() == Error::Kind::kCancelled) return engine::Outcome::kAborted;
  return error.kind() == Error::Kind::kInput ? engine::Outcome::kSystemError
                                             : engine::Outcome::kUserError;
}

}  // namespace

SqlColumns describe_sql(const SqlCaller& caller, const std::string& sql,
                        const SqlParameters& parameters) {
  return engine::SqlQuery(caller.site.model, sql, access_for(caller, nullptr), parameters)
      .columns();
}

SqlResult run_sql(const SqlCaller& caller, const std::string& sql, const SqlParameters& parameters,
                  const StopSignal& stop) {
  const Clock::time_point began = Clock::now();
  std::optional<engine::SqlQuery> query;
  const auto log = [&](const engine::Answer& answer, std::string_view plan) {
    caller.site.log.write(
        SqlRecord{caller.user.name, caller.snapshot->id, sql, plan, answer, Clock::now() - began});
  };
  try {
    query.emplace(caller.site.model, sql, access_for(caller, &stop), parameters);
    const TableRef rows = query->run(caller.site.service);
    SqlResult result{query->columns(), rows, query->explain(), query->result_cache()};
    log({.rows = rows, .result_cache = result.result_cache}, result.plan);
    return result;
  } catch (const Error& error) {
    log({.outcome = outcome_of(error), .message = error.what()}, query ? query->explain() : "");
    throw;
  }
}

std::vector<semantic::SubjectArea> visible_areas(const Site& site, const User& user) {
  const auto is_hidden = [role = model_role(user)](const auto& part) {
    return !part.audience.has(role);
  };
  std::vector<semantic::SubjectArea> areas = site.model.areas;
  std::erase_if(areas, is_hidden);
  for (semantic::SubjectArea& area : areas) std::erase_if(area.items, is_hidden);
  return areas;
}

std::optional<TypeKind> item_type(const SqlCaller& caller, const semantic::SubjectArea& area,
                                  const semantic::SubjectArea::Item& item) {
  const std::string sql =
      "SELECT " + sql_quoted(item.full_name(), '"') + " FROM " + sql_quoted(area.name, '"');
  try {
    return describe_sql(caller, sql, {}).front().type;
  } catch (const Error&) {
    return std::nullopt;
  }
}

std::string sql_quoted(std::string_view text, char quote) {
  std::string quoted(1, quote);
  for (const char c : text) quoted.append(c == quote ? 2 : 1, c);
  return quoted + quote;
}

}  // namespace trawl::server
