#include "state/database.h"

#include <fmt/core.h>
#include <sqlite3.h>

#include <optional>

#include "base/error.h"
#include "base/file_system.h"
#include "state/migrations.h"
#include "store/folder_names.h"

namespace trawl::state {
namespace {

constexpr int kMillisecondsToWaitForWriters = 10'000;

struct Binder {
  sqlite3_stmt* statement;
  int index;

  int operator()(std::nullptr_t) const { return sqlite3_bind_null(statement, index); }
  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, index, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, index, value); }
  int operator()(std::string_view text) const {
    // A null pointer would bind NULL.
    return sqlite3_bind_text64(statement, index, text.empty() ? "" : text.data(), text.size(),
                               SQLITE_TRANSIENT, SQLITE_UTF8);
  }
};

/// Makes sure that the file is there, and returns its folder, locked.
File claim(const std::string& path) {
  File folder = local_files().open(path.substr(0, path.rfind('/') + 1) + ".");
  folder.lock();
  // SQLite would create it for all to read. Its side files take this one's mode.
  if (local_files().status(path).kind == FileKind::kMissing) {
    local_files().create(path);
    folder.sync();
  }
  return folder;
}

}  // namespace

Rows::Rows(Database& database, std::string_view sql, Values values)
    : database_(database), lock_(database.mutex_), statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  database.check(sqlite3_prepare_v2(database.connection_.get(), sql.data(),
                                    static_cast<int>(sql.size()), &prepared, nullptr));
  statement_.reset(prepared);
  int index = 0;
  for (const Value& value : values) database.check(std::visit(Binder{prepared, ++index}, value));
  expect(index == sqlite3_bind_parameter_count(prepared), "a value for each parameter");
}

bool Rows::next() {
  const int status = sqlite3_step(statement_.get());
  if (status != SQLITE_ROW && status != SQLITE_DONE) database_.check(status);
  return status == SQLITE_ROW;
}

bool Rows::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}

int64_t Rows::integer(int column) const { return sqlite3_column_int64(statement_.get(), column); }
double Rows::number(int column) const { return sqlite3_column_double(statement_.get(), column); }

std::string Rows::text(int column) const {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {bytes, bytes + sqlite3_column_bytes(statement_.get(), column)};
}

Database::Database(std::string path) : path_(std::move(path)), connection_(nullptr, sqlite3_close) {
  const bool on_disk = path_ != kInMemory;
  // SQLite does not wait for another process that is also switching a new file to WAL.
  const std::optional<File> folder = on_disk ? std::optional(claim(path_)) : std::nullopt;
  sqlite3* opened = nullptr;
  const int status =
      sqlite3_open_v2(path_.c_str(), &opened, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, nullptr);
  connection_.reset(opened);
  check(status);
  sqlite3_busy_timeout(opened, kMillisecondsToWaitForWriters);
  execute("PRAGMA journal_mode = WAL");
  execute("PRAGMA synchronous = FULL");  // With less, a power cut could undo the last commits.
  execute("PRAGMA foreign_keys = ON");
  migrate();
}

std::string Database::path_in(std::string_view store) {
  return join_path(store, store::kStateFile);
}

int64_t Database::execute(std::string_view sql, Values values) {
  Rows rows = query(sql, values);
  while (rows.next()) continue;
  return sqlite3_changes64(connection_.get());
}

int64_t Database::outside_version() {
  Rows rows = query("PRAGMA data_version");
  return rows.next() ? rows.integer(0) : 0;
}

void Database::migrate() {
  const auto version = [this] {
    Rows rows = query("PRAGMA user_version");
    return rows.next() ? static_cast<size_t>(rows.integer(0)) : 0;
  };
  const std::span<const char* const> steps = migrations();
  if (version() == steps.size()) return;
  Transaction transaction(*this);
  if (version() > steps.size()) {
    throw Error(Error::Kind::kInput, path_ + " was written by a later release of Trawl");
  }
  for (const char* step : steps.subspan(version())) {
    check(sqlite3_exec(connection_.get(), step, nullptr, nullptr, nullptr));
  }
  execute(fmt::format("PRAGMA user_version = {}", steps.size()));
  transaction.commit();
}

void Database::check(int status) const {
  if (status == SQLITE_OK) return;
  throw Error(Error::Kind::kInput,
              fmt::format("cannot use {}: {}", path_, sqlite3_errmsg(connection_.get())));
}

Transaction::Transaction(Database& database, Mode mode)
    : database_(database), lock_(database.mutex_) {
  database.execute(mode == Mode::kWrite ? "BEGIN IMMEDIATE" : "BEGIN");
}

Transaction::~Transaction() {
  sqlite3* connection = database_.connection_.get();
  if (sqlite3_get_autocommit(connection) == 0) {
    sqlite3_exec(connection, "ROLLBACK", nullptr, nullptr, nullptr);
  }
}

}  // namespace trawl::state
