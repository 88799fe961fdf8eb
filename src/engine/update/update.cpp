#include "engine/update/update.h"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "engine/collect.h"
#include "engine/condition.h"
#include "engine/jobs/rate.h"
#include "engine/sets/keys.h"
#include "engine/update/changer.h"
#include "store/restricted_view.h"
#include "store/store.h"

namespace trawl::engine {
namespace {

using Clock = std::chrono::steady_clock;
using state::Target;
using state::UpdateStatus;

/// A batch holds up other writers, and costs a sync of the disk.
constexpr size_t kLargestBatch = 2000;
constexpr auto kLongestBatch = std::chrono::milliseconds(100);

[[noreturn]] void refuse(const std::string& message) { throw Error(Error::Kind::kUsage, message); }

std::shared_ptr<const View> readable(std::shared_ptr<const View> snapshot, bool raw_text) {
  return raw_text ? snapshot : store::without_raw_text(std::move(snapshot));
}

std::vector<state::Set> sets_named(const UpdateRequest& request, const state::Records& records) {
  std::vector<state::Set> sets = records.sets();
  if (std::ranges::count(request.sets, UpdateRequest::kAllSets) > 0) return sets;
  for (const std::string& name : request.sets) {
    if (std::ranges::count(sets, name, &state::Set::name) == 0)
      refuse(fmt::format("there is no set named `{}`", name));
  }
  std::erase_if(
      sets, [&](const state::Set& set) { return std::ranges::count(request.sets, set.name) == 0; });
  return sets;
}

output::Table keys_where(const state::Set& set, const UpdateRequest& request,
                         const Updater& updater) {
  const auto query = compile_condition(loop_over(set.name) + "where ",
                                       request.where.empty() ? "true" : request.where,
                                       " select {key: metadata(record).key}", updater.data.catalog);
  try {
    return collect_rows(query, *updater.data.view, updater.run);
  } catch (const exec::RunError& error) {
    throw Error(Error::Kind::kRun,
                fmt::format("the condition failed{}{}: {}", error.device.empty() ? "" : " on ",
                            error.device, error.what()));
  }
}

std::vector<Target> select(const std::vector<state::Set>& sets, const UpdateRequest& request,
                           const Updater& updater, Changer& changer) {
  if (request.where.empty() && request.keys.empty())
    refuse("give a condition or keys; the condition `true` selects every record");
  if (!(request.records_per_second >= 0)) refuse("the rate cannot be negative");
  const std::unordered_set<std::string> wanted(request.keys.begin(), request.keys.end());
  std::unordered_set<std::string> missing = wanted;
  std::vector<Target> targets;
  for (const state::Set& set : sets) {
    changer.check(set);
    const output::Table keys = keys_where(set, request, updater);
    std::unordered_set<std::string_view> seen;  // Two endpoints may have one name.
    for (size_t row = 0; row < keys.size(); ++row) {
      const std::string key(bytes_of(keys.at(row, 0)));
      if ((!wanted.empty() && !wanted.contains(key)) ||
          !seen.insert(bytes_of(keys.at(row, 0))).second)
        continue;
      missing.erase(key);
      targets.push_back({set.name, key});
    }
  }
  if (request.where.empty() && !missing.empty())
    refuse(fmt::format("there is no record with the key `{}`", *missing.begin()));
  return targets;
}

/// One process's work on an update.
class Batches {
 public:
  Batches(Workspace& workspace, const UpdateStatus& update)
      : database_(workspace.database()),
        id_(update.id),
        request_(UpdateRequest::from_json(update.request)),
        snapshot_(readable(store::Store(workspace.store()).open(update.snapshot), update.raw_text)),
        changer_(request_, workspace, *snapshot_),
        rate_(request_.records_per_second) {}

  Clock::time_point next_due() const { return rate_.used_until(); }

  UpdateStatus run_one() {
    state::Transaction transaction(database_);
    UpdateStatus update = journal_.find(id_).value_or(UpdateStatus{.id = id_, .phase = "aborted"});
    if (!update.is_running()) return update;
    const int64_t visited_before = update.visited;
    const state::Records records(database_, now_in_milliseconds());
    changed_sets_.clear();
    try {
      visit(journal_.next_targets(update, std::min<uint64_t>(kLargestBatch, rate_.portion())),
            records, update);
      if (update.visited == update.selected) update.phase = "done";
    } catch (const Error& error) {
      if (error.kind() != Error::Kind::kRun) throw;
      update.phase = "failed";
      update.message = error.what();
    }
    for (const std::string& set : changed_sets_) records.stamp(set);
    journal_.save(update);
    transaction.commit();
    rate_.charge(update.visited - visited_before);
    return update;
  }

 private:
  void visit(const std::vector<Target>& targets, const state::Records& records,
             UpdateStatus& update) {
    const std::vector<state::Set> sets = records.sets();
    const Clock::time_point until = Clock::now() + kLongestBatch;
    for (const auto& [name, key] : targets) {
      const auto set = std::ranges::find(sets, name, &state::Set::name);
      if (const Change change = set != sets.end() ? changer_.change(records, *set, key) : Change();
          change.differs) {
        change.after ? records.put(name, *change.after) : records.erase(name, key);
        changed_sets_.insert(name);
        ++update.changed;
      }
      ++update.visited;
      if (Clock::now() > until) return;
    }
  }

  state::Database& database_;
  const state::Updates journal_{database_};
  const int64_t id_;
  const UpdateRequest request_;
  const std::shared_ptr<const View> snapshot_;
  Changer changer_;
  Rate rate_;
  std::set<std::string> changed_sets_;
};

/// The rows of a preview.
class Preview {
 public:
  Preview() {
    std::vector<Field> fields;
    for (const char* name : {"set", "key", "field", "before", "after"})
      fields.push_back({name, scalar_type(TypeKind::kString), true});
    table = output::Table(storage_->types.record(std::move(fields)));
    table.keep(storage_);
  }

  output::Table table;

  void add(const Target& target, const Change& change) {
    FieldTexts all = change.texts_before;
    all.insert(change.texts_after.begin(), change.texts_after.end());
    const size_t rows = table.size();
    for (const auto& [field, unused] : all) {
      const Word before = text_of(change.texts_before, field);
      const Word after = text_of(change.texts_after, field);
      if (before == kNull || after == kNull || bytes_of(before) != bytes_of(after))
        add(target, field, before, after);
    }
    if (table.size() == rows)
      add(target, "(generation)", kNull,
          change.after ? text(std::to_string(change.after->generation)) : kNull);
  }

 private:
  struct Storage {
    TypePool types;
    Arena arena;
  };

  void add(const Target& target, std::string_view field, Word before, Word after) {
    table.add(std::array{text(target.set), text(target.key), text(field), before, after});
  }

  Word text(std::string_view bytes) { return make_bytes(storage_->arena, bytes); }

  Word text_of(const FieldTexts& texts, const std::string& field) {
    const auto found = texts.find(field);
    return found == texts.end() ? kNull : text(found->second);
  }

  std::shared_ptr<Storage> storage_ = std::make_shared<Storage>();
};

}  // namespace

UpdateStatus begin_update(Workspace& workspace, const UpdateRequest& request,
                          const Updater& updater) {
  state::Database& database = workspace.database();
  const auto snapshot = readable(updater.snapshot, updater.raw_text);
  Changer changer(request, workspace, *snapshot);
  const std::vector<Target> targets =
      select(sets_named(request, {database, 0}), request, updater, changer);
  UpdateStatus update{.owner = updater.name,
                      .request = request.to_json(),
                      .snapshot = updater.snapshot->summary().id,
                      .raw_text = updater.raw_text,
                      .selected = std::ssize(targets),
                      .created = now_in_milliseconds()};
  state::Transaction transaction(database);
  update.id = state::Updates(database).add(update, targets);
  transaction.commit();
  return update;
}

output::Table preview_update(Workspace& workspace, const UpdateRequest& request,
                             const Updater& updater) {
  const auto snapshot = readable(updater.snapshot, updater.raw_text);
  Changer changer(request, workspace, *snapshot);
  const state::Records records(workspace.database(), now_in_milliseconds());
  const std::vector<state::Set> sets = sets_named(request, records);
  const Clock::time_point start = Clock::now();
  Preview preview;
  for (const Target& target : select(sets, request, updater, changer)) {
    if (updater.run.stop != nullptr) updater.run.stop->check();
    if (updater.run.timeout && Clock::now() - start > *updater.run.timeout)
      throw exec::timeout_error(*updater.run.timeout);
    const Change change = changer.change(
        records, *std::ranges::find(sets, target.set, &state::Set::name), target.key, true);
    if (change.differs) preview.add(target, change);
  }
  return std::move(preview.table);
}

UpdateStatus continue_update(Workspace& workspace, int64_t id, const Pace& pace) {
  std::optional<UpdateStatus> update = state::Updates(workspace.database()).find(id);
  if (!update) refuse(fmt::format("there is no update {}", id));
  if (!update->is_running()) return *update;
  Batches batches(workspace, *update);
  do {
    update = batches.run_one();
  } while (update->is_running() && pace(*update, batches.next_due()));
  return *update;
}

bool abort_update(Workspace& workspace, int64_t id) {
  state::Transaction transaction(workspace.database());
  const state::Updates journal(workspace.database());
  std::optional<UpdateStatus> update = journal.find(id);
  if (!update || !update->is_running()) return false;
  update->phase = "aborted";
  journal.save(*update);
  transaction.commit();
  return true;
}

}  // namespace trawl::engine
