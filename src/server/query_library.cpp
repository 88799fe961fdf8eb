#include "server/query_library.h"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>

#include "server/rejection.h"
#include "server/secrets.h"
#include "server/wall_clock.h"

namespace trawl::server {
namespace {

using enum Rejection::Status;

constexpr size_t kLongestPath = 1000;
constexpr int64_t kMostStaged = 10'000;
constexpr size_t kIdDigits = 40;

void check_path(const std::string& path) {
  static const RE2 segments(R"((?:/[^/\p{Cc}]+)+)");
  static const RE2 reserved(R"(/\.\.?(?:/|$)|^/@trawl/|^/@inner$)");
  if (path.size() > kLongestPath || !RE2::FullMatch(path, segments) ||
      RE2::PartialMatch(path, reserved)) {
    throw Rejection(
        kBadRequest,
        fmt::format("A query's path is like `/L2/Mtu`: at most {} bytes, with no empty, "
                    "`.` or `..` part, and not under `/@trawl/`.",
                    kLongestPath));
  }
}

state::Value or_null(const std::optional<std::string>& text) {
  return text ? state::Value(*text) : nullptr;
}

std::optional<std::string> optional_text(const state::Rows& rows, int column) {
  return rows.is_null(column) ? std::nullopt : std::optional(rows.text(column));
}

/// Nobody's work is ever overwritten unseen.
void check_applies(const StagedChange& change, const Repository& repository) {
  const QueryVersion* occupant = repository.at_path(change.path, repository.head());
  if (occupant != nullptr && occupant->query_id != change.query_id) {
    throw Rejection(kConflict, fmt::format("There is another query at {}.", change.path));
  }
  if (change.basis.empty()) return;
  const QueryVersion* latest = repository.with_id(change.query_id, repository.head());
  if (latest == nullptr || repository.commit(latest->serial).id != change.basis) {
    throw Rejection(kConflict,
                    fmt::format("The query at {} has changed since commit {}; stage the change "
                                "again from its latest version.",
                                change.path, change.basis));
  }
}

const QueryVersion& find_basis(const Repository& repository, const std::string& path,
                               const QueryLibrary::Basis& basis) {
  const size_t serial = repository.serial_of(basis.commit_id);
  const QueryVersion* version = basis.query_id.empty() ? repository.at_path(path, serial)
                                                       : repository.with_id(basis.query_id, serial);
  if (version != nullptr) return *version;
  throw Rejection(kNotFound, fmt::format("There is no query `{}` to change.",
                                         basis.query_id.empty() ? path : basis.query_id));
}

/// Forward's clients read the paths out of the message.
void require_staged(const std::vector<std::string>& paths,
                    const std::vector<StagedChange>& staged) {
  std::vector<std::string> unchanged;
  for (const std::string& path : paths) {
    if (!std::ranges::binary_search(staged, path, {}, &StagedChange::path))
      unchanged.push_back(path);
  }
  if (unchanged.empty()) return;
  throw Rejection(
      kConflict,
      fmt::format("User has no changes at the following paths: {}.", fmt::join(unchanged, ", ")),
      R"(,"reason":"INVALID_CHANGE_PATH")");
}

}  // namespace

void QueryLibrary::reload() {
  const state::Transaction reading(database_, state::Transaction::Mode::kRead);
  catch_up();
}

std::shared_ptr<const Repository> QueryLibrary::catch_up() {
  state::Rows commits = database_.query(
      "SELECT serial, id, author, title, body, created FROM commits WHERE serial > ? ORDER BY "
      "serial",
      {static_cast<int64_t>(repository()->head())});
  if (!commits.next()) return repository();
  Repository later = *repository();
  do {
    later.add_commit(
        {commits.text(1), commits.text(2), commits.text(3), commits.text(4), commits.integer(5)});
    for (auto rows =
             database_.query("SELECT query_id, path, source FROM query_versions WHERE serial = ?",
                             {commits.integer(0)});
         rows.next();) {
      later.add_version(rows.text(0), rows.text(1), optional_text(rows, 2));
    }
  } while (commits.next());
  repository_.set(std::move(later));
  return repository();
}

void QueryLibrary::stage_addition(const std::string& user, const std::string& path,
                                  const std::string& source) {
  stage(user, {path, "Q_" + random_hex(kIdDigits), "", source});
}

void QueryLibrary::stage_edit(const std::string& user, const std::string& path, const Basis& basis,
                              const std::optional<std::string>& source) {
  const std::shared_ptr<const Repository> now = repository();
  const QueryVersion& old = find_basis(*now, path, basis);
  const StagedChange change{path, old.query_id, now->commit(old.serial).id,
                            source ? source : old.source};
  if (path != old.path || change.source != old.source) return stage(user, change);
  check_applies(change, *now);
  discard(user, path);
}

void QueryLibrary::stage_deletion(const std::string& user, const std::string& path,
                                  const Basis& basis) {
  const std::shared_ptr<const Repository> now = repository();
  const QueryVersion& old = find_basis(*now, path, basis);
  stage(user, {old.path, old.query_id, now->commit(old.serial).id});
}

void QueryLibrary::stage(const std::string& user, const StagedChange& change) {
  check_path(change.path);
  state::Transaction transaction(database_);
  check_applies(change, *catch_up());
  database_.execute("DELETE FROM staged_changes WHERE user = ? AND (path = ? OR query_id = ?)",
                    {user, change.path, change.query_id});
  if (database_
          .query("SELECT 1 FROM staged_changes WHERE user = ? LIMIT 1 OFFSET ?",
                 {user, kMostStaged - 1})
          .next()) {
    throw Rejection(kConflict, fmt::format("A user can stage at most {} changes.", kMostStaged));
  }
  database_.execute("INSERT INTO staged_changes VALUES (?, ?, ?, ?, ?)",
                    {user, change.path, change.query_id, change.basis, or_null(change.source)});
  transaction.commit();
}

std::vector<StagedChange> QueryLibrary::staged(const std::string& user) const {
  std::vector<StagedChange> changes;
  for (auto rows = database_.query(
           "SELECT path, query_id, basis, source FROM staged_changes WHERE user = ? ORDER BY path",
           {user});
       rows.next();) {
    changes.push_back({rows.text(0), rows.text(1), rows.text(2), optional_text(rows, 3)});
  }
  return changes;
}

void QueryLibrary::discard(const std::string& user, const std::string& path) {
  database_.execute("DELETE FROM staged_changes WHERE user = ? AND path = ?", {user, path});
}

std::string QueryLibrary::commit(const std::vector<std::string>& paths, const Commit& details) {
  if (paths.empty()) throw Rejection(kBadRequest, "`paths` must name at least one path.");
  std::vector<std::string> sorted_paths = paths;
  std::ranges::sort(sorted_paths);
  std::string id = random_hex(kIdDigits);
  {
    state::Transaction transaction(database_);
    const std::shared_ptr<const Repository> now = catch_up();
    const std::vector<StagedChange> changes = staged(details.author);
    require_staged(paths, changes);
    const auto serial = static_cast<int64_t>(now->head() + 1);
    database_.execute("INSERT INTO commits VALUES (?, ?, ?, ?, ?, ?)",
                      {serial, id, details.author, details.title, details.body, epoch_millis()});
    for (const StagedChange& change : changes) {
      if (!std::ranges::binary_search(sorted_paths, change.path)) continue;
      check_applies(change, *now);
      database_.execute("INSERT INTO query_versions VALUES (?, ?, ?, ?)",
                        {serial, change.query_id, change.path, or_null(change.source)});
      discard(details.author, change.path);
    }
    transaction.commit();
  }
  reload();
  return id;
}

}  // namespace trawl::server
