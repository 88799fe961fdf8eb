#include "server/site.h"

#include <algorithm>

namespace trawl::server {
namespace {

/// More than the cores, since some wait for the disk.
size_t worker_count() { return std::max(8U, std::thread::hardware_concurrency()); }

state::Database open_database(const StateFile& file) {
  if (file.path.empty()) return {};
  try {
    return state::Database(file.path);
  } catch (const Error& error) {
    if (file.store.empty()) throw;
    throw Error(error.kind(), error.what() + std::string("; `--state FILE` names another place"));
  }
}

}  // namespace

StateFile choose_state_file(const Settings& settings, std::span<const Source> sources) {
  if (!settings.state.empty()) return {settings.state};
  for (const Source& source : sources) {
    if (!source.fixed) return {state::Database::path_in(source.path), source.path};
  }
  return {};
}

Site::Site(Settings chosen, const std::vector<Source>& sources, ingest::Options import)
    : settings(std::move(chosen)),
      model(semantic::read_model(settings.model)),
      state_file(choose_state_file(settings, sources)),
      import_options(std::move(import)),
      log(settings),
      database(open_database(state_file)),
      service(settings.service),
      accounts(database,
               [this](const std::string& user, int64_t quota) {
                 service.set_quota(user, static_cast<double>(quota));
               }),
      logins(accounts),
      networks(sources, database, state_file.store),
      library(database),
      changes([this, seen = std::optional<int64_t>()]() mutable {
        if (const int64_t version = database.outside_version(); version != seen) {
          accounts.reload();
          library.reload();
          seen = version;
        }
        networks.refresh();
      }),
      updates(service),
      workers(worker_count(), WorkerPool::Priority::kNormal) {
  import_options.stop = &stopping;
  if (!settings.state.empty()) changes.add(settings.state);
  for (const Source& source : sources) {
    if (!source.fixed) changes.add(source.path);
  }
  for (const Network& network : networks.atlas()->networks) updates.resume(network.data);
}

engine::Dataset Site::dataset(const Snapshot& snapshot, const engine::Rights& rights) {
  engine::Dataset whole = snapshot.whole();
  return rights.is_everything() ? whole : service.restrict(whole, rights);
}

void Site::record(const QueryRecord& query) {
  metrics.count(query);
  log.write(query);
}

}  // namespace trawl::server
