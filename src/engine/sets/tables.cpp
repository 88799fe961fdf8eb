#include "engine/sets/tables.h"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "engine/update/changer.h"
#include "store/indexes.h"

namespace trawl::engine {
namespace {

[[noreturn]] void refuse(const std::string& message) { throw Error(Error::Kind::kUsage, message); }

}  // namespace

state::Set require_table(const state::Records& records, const std::string& name) {
  for (state::Set& set : records.sets()) {
    if (set.name == name && set.is_table()) return set;
  }
  refuse(fmt::format("there is no table named `{}`", name));
}

void create_table(Workspace& workspace, const std::string& name, const std::string& columns,
                  const std::string& key, std::optional<int64_t> ttl) {
  const state::Set table{name, columns, key, expiry_after(0, ttl.value_or(0))};
  static_cast<void>(TableSchema(table));
  if (!state::Records(workspace.database(), 0).create(table))
    refuse(fmt::format("there is a set named `{}` already", name));
}

void drop_table(Workspace& workspace, const std::string& name) {
  if (!state::Records(workspace.database(), 0).drop(name))
    refuse(fmt::format("there is no table named `{}`", name));
  const store::Indexes indexes(workspace.store());
  for (const std::string& path : indexes.paths()) {
    if (path.starts_with("extensions." + name + '.')) indexes.drop(path);
  }
}

size_t put_rows(Workspace& workspace, const std::string& table, std::string_view source,
                std::string_view text, const PutOptions& options) {
  state::Transaction transaction(workspace.database());
  const state::Records records(workspace.database(), now_in_milliseconds());
  const state::Set set = require_table(records, table);
  const std::shared_ptr<const TableSchema> schema = workspace.schema_of(set);
  const std::optional<int64_t> expires =
      expiry_after(records.now(), options.ttl.value_or(set.ttl.value_or(0) / 1000));
  std::unordered_set<std::string> keys;
  read_rows(source, text, *schema, [&](const RowDraft& row) {
    state::Record record{schema->key_of(row.cells.data()), row.body(), 0, records.now(), expires};
    if (!keys.insert(record.key).second)
      refuse(fmt::format("an earlier row has the key `{}` too", record.key));
    if (record.body.size() > kLargestRecord)
      refuse(fmt::format("a row may hold {} MB at most", kLargestRecord >> 20));
    if (const auto before = records.find(table, record.key)) record.generation = before->generation;
    if (options.generation.value_or(record.generation) != record.generation) {
      throw Conflict(fmt::format("`{}` is at generation {}, not {}", record.key, record.generation,
                                 *options.generation));
    }
    ++record.generation;
    records.put(table, record);
  });
  records.stamp(table);
  transaction.commit();
  return keys.size();
}

size_t delete_rows(Workspace& workspace, const std::string& table,
                   std::span<const std::string> keys) {
  state::Transaction transaction(workspace.database());
  const state::Records records(workspace.database(), now_in_milliseconds());
  require_table(records, table);
  size_t deleted = 0;
  for (const std::string& key : keys) {
    deleted += records.find(table, key) ? 1 : 0;
    records.erase(table, key);
  }
  if (deleted > 0) records.stamp(table);
  transaction.commit();
  return deleted;
}

}  // namespace trawl::engine
