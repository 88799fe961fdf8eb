#include <fmt/core.h>

#include "base/decode_text.h"
#include "base/number_text.h"
#include "engine/sets/tables.h"
#include "engine/update/update.h"
#include "server/api/handlers.h"
#include "server/api/page.h"
#include "server/wall_clock.h"

namespace trawl::server {
namespace {

/// Selecting records holds a worker.
constexpr auto kLongestSelection = std::chrono::minutes(1);

std::shared_ptr<StoreData> data_of(const Call& call) {
  std::shared_ptr<StoreData> data = call.site.networks.atlas()->network(call.path_value(0)).data;
  if (data->workspace.store().empty())
    throw Rejection(Rejection::kConflict,
                    "This network is not a store, so nothing can be kept in it.");
  return data;
}

bool is_visible(const state::UpdateStatus& update, const Call& call) {
  return call.is_admin() || update.owner == call.user().name;
}

json::object update_json(const state::UpdateStatus& update) {
  return {{"id", std::to_string(update.id)},
          {"user", update.owner},
          {"createdAt", iso_time(update.created)},
          {"status", update.phase},
          {"selected", update.selected},
          {"visited", update.visited},
          {"changed", update.changed},
          {"message", update.message}};
}

state::UpdateStatus find_update(const Call& call, StoreData& data) {
  const auto update =
      state::Updates(data.workspace.database()).find(parse_integer(call.path_value(1)).value_or(0));
  if (update && is_visible(*update, call)) return *update;
  throw Rejection(Rejection::kNotFound,
                  fmt::format("There is no update with the id `{}`.", call.path_value(1)));
}

/// Changes a table, and replies once queries will see that.
template <class Change>
void change_table(Call& call, Change change) {
  call.require_whole_network();
  const std::shared_ptr<StoreData> data = data_of(call);
  change(data->workspace, call.path_value(1));
  data->refresh();
  call.reply_done();
}

}  // namespace

void start_update(Call& call) {
  const std::shared_ptr<StoreData> data = data_of(call);
  const bool is_dry_run = call.body().flag("dryRun").value_or(false);
  call.body().refuse_all_but(
      {"sets", "where", "keys", "operations", "lua", "ttl", "recordsPerSecond", "dryRun"});
  const engine::UpdateRequest request = engine::UpdateRequest::from_json(call.body_text());
  if (request.sets != engine::UpdateRequest().sets) call.require_whole_network();
  const SnapshotRef snapshot = call.site.networks.atlas()->snapshot(
      call.path_value(0), call.request().parameter("snapshotId"));
  data->refresh();
  const engine::ServiceSettings& limits = call.site.settings.service;
  const engine::Updater updater{call.user().name,
                                snapshot->open(),
                                call.dataset(*snapshot),
                                call.rights().raw_text,
                                {.threads = 1,
                                 .memory = limits.query_memory,
                                 .timeout = kLongestSelection,
                                 .stop = &call.site.stopping,
                                 .oui = limits.oui}};
  if (is_dry_run) {
    const auto changes = std::make_shared<const output::Table>(
        engine::preview_update(data->workspace, request, updater));
    return reply_with_page(call, changes, {}, http::kJson, snapshot->id, "");
  }
  call.site.updates.require_room();
  const state::UpdateStatus update = engine::begin_update(data->workspace, request, updater);
  call.site.updates.start(data, update.id);
  call.reply(update_json(update));
}

void list_updates(Call& call) {
  const std::shared_ptr<StoreData> data = data_of(call);
  json::array updates;
  for (const state::UpdateStatus& update : state::Updates(data->workspace.database()).list()) {
    if (is_visible(update, call)) updates.emplace_back(update_json(update));
  }
  data->refresh();
  call.reply(updates);
}

void get_update(Call& call) {
  const std::shared_ptr<StoreData> data = data_of(call);
  const state::UpdateStatus update = find_update(call, *data);
  data->refresh();
  call.reply(update_json(update));
}

void abort_update(Call& call) {
  const std::shared_ptr<StoreData> data = data_of(call);
  if (!engine::abort_update(data->workspace, find_update(call, *data).id))
    throw Rejection(Rejection::kConflict, "The update has already ended.");
  data->refresh();
  call.reply_done();
}

void list_tables(Call& call) {
  const state::Records records(data_of(call)->workspace.database(), epoch_millis());
  json::array tables;
  for (const state::Set& set : records.sets()) {
    if (!set.is_table()) continue;
    tables.push_back({{"name", set.name},
                      {"columns", set.columns},
                      {"key", set.key},
                      {"ttl", set.ttl.value_or(0) / 1000},
                      {"rows", records.count(set.name)}});
  }
  call.reply(tables);
}

void create_table(Call& call) {
  const Fields body = call.body();
  change_table(call, [&](engine::Workspace& workspace, const std::string& name) {
    engine::create_table(workspace, name, body.required_text("columns"), body.required_text("key"),
                         body.integer("ttl", 0, INT64_MAX));
  });
}

void drop_table(Call& call) { change_table(call, engine::drop_table); }

void put_rows(Call& call) {
  change_table(call, [&](engine::Workspace& workspace, const std::string& name) {
    try {
      engine::put_rows(workspace, name, "body", decode_text(call.body_text()),
                       {call.count_parameter("ttl", 0), call.count_parameter("ifGeneration", 0)});
    } catch (const engine::Conflict& conflict) {
      throw Rejection(Rejection::kConflict, conflict.what());
    } catch (const engine::BadRow& row) {
      throw Rejection(Rejection::kBadRequest, row.what());
    }
  });
}

}  // namespace trawl::server
