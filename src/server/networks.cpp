#include "server/networks.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "base/decode_text.h"
#include "cli/loading.h"
#include "ingest/capture/packed_tree.h"
#include "server/rejection.h"
#include "server/wall_clock.h"
#include "store/folder_names.h"

namespace trawl::server {
namespace {

[[noreturn]] void refuse_unknown(std::string_view kind, std::string_view id) {
  throw Rejection(Rejection::kNotFound, fmt::format("There is no {} with the id `{}`.", kind, id));
}

std::vector<std::string> snapshot_files(const Source& source) {
  if (source.fixed) return {};
  std::vector<std::string> names = local_files().list(source.path);
  std::erase_if(names, [](const std::string& name) { return !name.ends_with(store::kExtension); });
  return names;
}

std::vector<store::StoredSnapshot> stored_in(const Source& source) {
  if (source.fixed) return {{source.name, source.fixed->summary()}};
  const store::Store store(source.path);
  return store.exists() ? store.list() : std::vector<store::StoredSnapshot>();
}

}  // namespace

std::shared_ptr<const store::Snapshot> Snapshot::open() const {
  const std::scoped_lock lock(mutex_);
  if (!opened_) {
    auto found = store::Store(data_->workspace.store()).open(stored.name);
    if (found->summary().id != stored.summary.id) refuse_unknown("snapshot", id);
    opened_ = std::move(found);
  }
  return opened_;
}

engine::Dataset Snapshot::whole() const {
  const std::scoped_lock lock(mutex_);
  const uint64_t generation = data_->generation();
  const auto expires = whole_.expires(engine::SetsRead::everything());
  if (generation != generation_ || (expires && *expires <= std::chrono::system_clock::now())) {
    whole_ = data_->workspace.dataset(open());
    generation_ = generation;
  }
  return whole_;
}

const SnapshotRef& Network::latest() const {
  if (!snapshots.empty()) return snapshots.back();
  throw Rejection(Rejection::kNotFound, fmt::format("Network {} has no snapshot yet.", id));
}

const Network& Atlas::network(std::string_view id) const {
  const auto found = std::ranges::find(networks, id, &Network::id);
  if (found == networks.end()) refuse_unknown("network", id);
  return *found;
}

const SnapshotRef& Atlas::snapshot(std::string_view id) const {
  const auto found = snapshots.find(id);
  if (found == snapshots.end()) refuse_unknown("snapshot", id);
  return found->second;
}

const SnapshotRef& Atlas::snapshot(std::string_view network_id, std::string_view id) const {
  const Network& owner = network(network_id);
  if (id.empty()) return owner.latest();
  const SnapshotRef& found = snapshot(id);
  if (found->network_id != owner.id) refuse_unknown("snapshot of this network", id);
  return found;
}

bool can_be_store(const std::string& location) {
  const FileKind kind = local_files().status(location).kind;
  if (kind == FileKind::kMissing) {
    return location.find('@') == location.npos && !ingest::is_archive(location);
  }
  return kind == FileKind::kFolder &&
         (store::Store(location).exists() ||
          std::ranges::all_of(local_files().list(location), store::is_bookkeeping));
}

Source open_source(const engine::Origin& origin, const ingest::Options& options) {
  constexpr size_t kMostNotes = 10;
  Source source{"demo", "demo"};
  if (!origin.demo && can_be_store(origin.location)) {
    local_files().create_folder(origin.location);
  } else {
    const ingest::Opened opened = engine::open_snapshot(origin, options);
    cli::print_notes(opened.report, kMostNotes);
    source.fixed = opened.snapshot;
  }
  if (origin.demo) return source;
  source.path = std::filesystem::weakly_canonical(std::filesystem::absolute(origin.location));
  std::string_view name = file_name(source.path);
  if (name.ends_with(store::kExtension) && name != store::kExtension) {
    name.remove_suffix(store::kExtension.size());
  }
  source.name = decode_text(std::string(name));
  return source;
}

Networks::Networks(std::vector<Source> sources, state::Database& database, std::string home)
    : sources_(std::move(sources)),
      database_(database),
      home_(std::move(home)),
      files_(sources_.size()) {
  Atlas atlas;
  for (const Source& source : sources_) {
    if (std::ranges::count(sources_, source.path, &Source::path) > 1) {
      throw Error(Error::Kind::kUsage, source.path + " is given twice");
    }
    atlas.networks.push_back({std::to_string(atlas.networks.size() + 1), source.name,
                              source.fixed ? "" : source.path, epoch_millis()});
    atlas.networks.back().data = std::make_shared<StoreData>(atlas.networks.back().store);
  }
  atlas_.set(std::move(atlas));
  refresh();
}

void Networks::refresh() {
  const std::scoped_lock lock(mutex_);
  const std::shared_ptr<const Atlas> before = atlas();
  Atlas after{before->networks};
  std::exception_ptr failure;
  for (size_t i = 0; i < sources_.size(); ++i) {
    Network& network = after.networks[i];
    try {
      if (std::vector<std::string> files = snapshot_files(sources_[i]); files != files_[i]) {
        network.snapshots = list(sources_[i], network, *before);
        files_[i] = std::move(files);
      }
      network.data->refresh();
    } catch (const Error&) {
      failure = std::current_exception();
    }
    for (const SnapshotRef& snapshot : network.snapshots) {
      after.snapshots[snapshot->id] = snapshot;
      network.created = std::min(network.created, snapshot->created);
    }
  }
  atlas_.set(std::move(after));
  if (failure) std::rethrow_exception(failure);
}

SnapshotRef Networks::adopt(const Network& network, const store::StoredSnapshot& stored,
                            const std::string& note) {
  const std::scoped_lock lock(mutex_);
  const size_t index = std::stoul(network.id) - 1;
  std::string id;
  for (auto rows = database_.query(
           "INSERT INTO snapshots (network, name, content, note) VALUES (?1, ?2, ?3, ?4) "
           "ON CONFLICT DO UPDATE SET note = ?4 RETURNING id",
           {key_of(sources_[index]), stored.name, stored.summary.id, note});
       rows.next();) {
    id = rows.text(0);
  }
  files_[index].reset();
  refresh();
  return atlas()->snapshot(id);
}

/// A store that holds its own ids keeps them when it moves.
std::string Networks::key_of(const Source& source) const {
  return source.path == home_ ? "" : source.path;
}

std::vector<SnapshotRef> Networks::list(const Source& source, const Network& network,
                                        const Atlas& before) {
  const std::vector<store::StoredSnapshot> all = stored_in(source);
  const std::string key = key_of(source);
  std::vector<SnapshotRef> snapshots;
  state::Transaction transaction(database_);
  for (const store::StoredSnapshot& stored : all) {
    const state::Values identity{key, stored.name, stored.summary.id};
    constexpr std::string_view kFind =
        "SELECT id, note FROM snapshots WHERE network = ? AND name = ? AND content = ?";
    // An insert that is ignored would still use up an id.
    if (!database_.query(kFind, identity).next()) {
      database_.execute("INSERT INTO snapshots (network, name, content) VALUES (?, ?, ?)",
                        identity);
    }
    state::Rows row = database_.query(kFind, identity);
    row.next();
    const auto made = std::make_shared<Snapshot>(network.data, source.fixed);
    made->id = row.text(0);
    made->network_id = network.id;
    made->note = row.text(1);
    made->stored = stored;
    // Clients find the newest by its time, which a store keeps only to the second.
    made->created = std::max(stored.summary.created.seconds * 1000,
                             snapshots.empty() ? 0 : snapshots.back()->created + 1);
    const auto old = before.snapshots.find(made->id);
    const bool same = old != before.snapshots.end() && old->second->note == made->note &&
                      old->second->created == made->created;
    snapshots.push_back(same ? old->second : made);
  }
  transaction.commit();
  return snapshots;
}

}  // namespace trawl::server
