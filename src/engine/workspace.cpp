#include "engine/workspace.h"

#include <fmt/core.h>

#include <algorithm>

#include "engine/source_catalog.h"
#include "store/indexes.h"
#include "value/extended_catalog.h"

namespace trawl::engine {
namespace {

bool mentions_extensions(const syntax::Sources& sources) {
  for (uint32_t file = 0; file < sources.size(); ++file) {
    if (sources[file].text.find("extensions") != std::string::npos) return true;
  }
  return false;
}

/// Its text also changes when a record expires.
SetVersion version_of(const state::Records& records, const state::Set& set) {
  if (set.stamp == 0) return {set.name};
  const std::optional<int64_t> expiry = records.next_expiry(set.name);
  SetVersion version{
      set.name, fmt::format("{:x}.{:x}", static_cast<uint64_t>(set.stamp), expiry.value_or(0))};
  if (expiry)
    version.expires = std::chrono::system_clock::time_point(std::chrono::milliseconds(*expiry));
  return version;
}

std::string_view version_of(const std::shared_ptr<const Catalog>& catalog) {
  return catalog != nullptr ? catalog->version() : "";
}

/// `sets` has one for each table, which is null if it is not wanted, and then any others.
void add_facts(store::Overlay& overlay, const std::vector<std::shared_ptr<const LoadedSet>>& sets) {
  overlay.extension_facts = [sets](size_t table, uint32_t row) { return sets[table]->facts(row); };
  overlay.amend_facts = [sets](RecordFacts& facts) {
    for (const auto& set : sets) {
      if (set != nullptr && set->version().name == facts.set)
        facts = set->facts(facts.key).value_or(facts);
    }
  };
}

}  // namespace

int64_t now_in_milliseconds() {
  return std::chrono::floor<std::chrono::milliseconds>(std::chrono::system_clock::now())
      .time_since_epoch()
      .count();
}

void require_same_tables(const Query& query, const Dataset& data) {
  const auto tables_of =
      [](const std::shared_ptr<const Catalog>& catalog) -> const std::vector<Field>& {
    return (catalog != nullptr ? *catalog : data_model()).find_type("NetworkExtensions")->fields;
  };
  const auto is_same = [](const Field& a, const Field& b) {
    return a.name == b.name && identical(a.type, b.type);
  };
  const std::vector<Field>& tables = tables_of(base_of(query.catalog()));
  // Sources come after the tables, so with those it matters even that there are none.
  const bool has_none = tables_of(query.catalog()).empty();
  if (query.catalog() == data.catalog || query.sets_read().is_empty() || has_none ||
      std::ranges::equal(tables, tables_of(base_of(data.catalog)), is_same)) {
    return;
  }
  throw Error(Error::Kind::kRun,
              "the query was compiled for other tables than this network has now");
}

Query Workspace::prepare(QueryText text, QueryOptions options) {
  return compile(std::move(text), std::move(options), Query::prepare);
}
Query Workspace::lint(QueryText text, QueryOptions options) {
  return compile(std::move(text), std::move(options), Query::lint);
}

/// Most queries read no table, and need not open the state file to find out their types.
Query Workspace::compile(QueryText text, QueryOptions options,
                         Query (*how)(QueryText, const QueryOptions&)) {
  const CatalogRef declared = std::exchange(options.catalog, index_catalog());
  if (has_state()) {
    Query plain = how(text, options);
    if (!plain.sets_read().all && !mentions_extensions(plain.sources())) return plain;
    options.catalog = catalog();
  }
  options.catalog = with_sources_of(declared, options.catalog);
  return how(std::move(text), options);
}

std::shared_ptr<const Catalog> Workspace::catalog() {
  return catalog_with(has_state() ? state::Records(database(), 0).sets()
                                  : std::vector<state::Set>());
}

Dataset Workspace::dataset(const std::shared_ptr<const store::Snapshot>& snapshot) {
  return assemble(snapshot, SetsRead::everything());
}

Dataset Workspace::dataset(const std::shared_ptr<const store::Snapshot>& snapshot,
                           const Query& query) {
  Dataset data = assemble(snapshot, query.sets_read());
  require_same_tables(query, data);
  return with_sources(std::move(data), query);
}

std::string Workspace::version() {
  std::string text(version_of(index_catalog(std::chrono::milliseconds(0))));
  if (!has_state()) return text;
  const state::Records records(database(), now_in_milliseconds());
  for (const state::Set& set : records.sets()) text += '\n' + version_of(records, set).version;
  return text;
}

state::Database& Workspace::database() {
  if (store_.empty())
    throw Error(Error::Kind::kUsage, "this needs a store; `trawl import` makes one");
  const std::scoped_lock lock(mutex_);
  if (database_ == nullptr)
    database_ = std::make_unique<state::Database>(state::Database::path_in(store_));
  return *database_;
}

std::shared_ptr<const TableSchema> Workspace::schema_of(const state::Set& table) {
  const std::scoped_lock lock(mutex_);
  auto& [text, schema] = schemas_[table.name];
  if (const std::string now = table.columns + '\n' + table.key; now != text) {
    schema = std::make_shared<TableSchema>(table);
    text = now;
  }
  return schema;
}

bool Workspace::has_state() const {
  return !store_.empty() &&
         local_files().status(state::Database::path_in(store_)).kind != FileKind::kMissing;
}

/// A plan is right with or without an index, so the list of them may be a moment old.
std::shared_ptr<const Catalog> Workspace::index_catalog(std::chrono::milliseconds oldest) {
  if (store_.empty()) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto now = std::chrono::steady_clock::now();
  if (indexes_listed_ && now - *indexes_listed_ < oldest) return index_catalog_;
  std::vector<std::string> paths = store::Indexes(store_).paths();
  index_catalog_ = paths.empty() ? nullptr : extended_catalog({}, std::move(paths));
  indexes_listed_ = now;
  return index_catalog_;
}

/// The last is kept, so that its files stay open.
std::shared_ptr<const View> Workspace::with_indexes(
    const std::shared_ptr<const store::Snapshot>& snapshot) {
  if (index_catalog() == nullptr) return snapshot;
  const std::scoped_lock lock(mutex_);
  if (indexed_.first != snapshot.get())
    indexed_ = {snapshot.get(), store::Indexes(store_).attach(snapshot)};
  return indexed_.second;
}

std::shared_ptr<const Catalog> Workspace::catalog_with(const std::vector<state::Set>& sets) {
  std::vector<Extension> tables;
  for (const state::Set& set : sets) {
    if (!set.is_table()) continue;
    const std::shared_ptr<const TableSchema> schema = schema_of(set);
    tables.push_back({set.name, schema->rows_type(), schema});
  }
  std::shared_ptr<const Catalog> made = index_catalog();
  if (tables.empty()) return made;
  const std::span<const std::string> indexes =
      made != nullptr ? made->indexes() : std::span<const std::string>();
  made = extended_catalog(std::move(tables), {indexes.begin(), indexes.end()});
  const std::scoped_lock lock(mutex_);
  if (version_of(catalog_) != made->version()) catalog_ = std::move(made);
  return catalog_;
}

std::shared_ptr<const LoadedSet> Workspace::load(const state::Records& records,
                                                 const state::Set& set, SetVersion version) {
  const std::scoped_lock lock(mutex_);
  std::shared_ptr<const LoadedSet>& known = loaded_[set.name];
  if (known == nullptr || known->version().version != version.version) {
    known = std::make_shared<LoadedSet>(records, std::move(version),
                                        set.is_table() ? schema_of(set) : nullptr);
  }
  return known;
}

Dataset Workspace::assemble(const std::shared_ptr<const store::Snapshot>& snapshot,
                            const SetsRead& wanted) {
  Dataset data{with_indexes(snapshot), snapshot->summary().id};
  if (wanted.is_empty() || !has_state()) {
    data.catalog = index_catalog();
    return data;
  }
  // The database's lock comes first, as it does for whoever writes and then asks for a schema.
  state::Database& file = database();
  const state::Transaction reading(file, state::Transaction::Mode::kRead);
  const state::Records records(file, now_in_milliseconds());
  std::vector<state::Set> sets = records.sets();
  data.catalog = catalog_with(sets);
  std::ranges::stable_partition(sets, &state::Set::is_table);

  store::Overlay overlay;
  std::vector<std::shared_ptr<const LoadedSet>> loaded;
  for (const state::Set& set : sets) {
    if (set.is_table()) overlay.catalog = data.catalog;
    loaded.push_back(wanted.has(set.name) ? load(records, set, version_of(records, set)) : nullptr);
    if (loaded.back() != nullptr) {
      data.sets.push_back(loaded.back()->version());
      loaded.back()->add_to(overlay, *snapshot);
    } else if (set.is_table()) {
      overlay.extensions.emplace_back([](Arena&) -> std::vector<Word> {
        broken_invariant("a query to read only the sets that it was found to");
      });
    }
  }
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(loaded_, [&](const auto& known) {
      return std::ranges::count(sets, known.first, &state::Set::name) == 0;
    });
  }
  if (overlay.catalog == nullptr && overlay.replacements.empty()) return data;
  add_facts(overlay, loaded);
  data.view = store::with_overlay(data.view, std::move(overlay));
  return data;
}

}  // namespace trawl::engine
