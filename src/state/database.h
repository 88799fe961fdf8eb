#pragma once

#include <cstdint>
#include <initializer_list>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <variant>

struct sqlite3;
struct sqlite3_stmt;

/// What users change, as opposed to snapshots. Every failure is an Error of kind kInput.
namespace trawl::state {

using Value = std::variant<std::nullptr_t, int64_t, double, std::string_view>;

/// For the `?`s of a statement, in order. Text is copied.
using Values = std::initializer_list<Value>;

class Database;

/// The rows of one statement. The thread has the database to itself while this lives.
class Rows {
 public:
  /// Moves to the first row, then to each after it. Returns false at the end.
  bool next();

  // Columns count from 0. Null reads as 0, or as the empty text.
  bool is_null(int column) const;
  int64_t integer(int column) const;
  double number(int column) const;
  std::string text(int column) const;

 private:
  friend class Database;
  Rows(Database& database, std::string_view sql, Values values);

  Database& database_;
  std::unique_lock<std::recursive_mutex> lock_;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

/// A connection to a SQLite file, with the schema of migrations.cpp. Safe on any thread, and
/// several processes may have the file open. A write that has returned is on the disk.
class Database {
 public:
  /// Creates the file, for its owner only, if need be.
  explicit Database(std::string path);

  /// One that lives in memory, and ends with the process.
  Database() : Database(std::string(kInMemory)) {}

  /// The path of the file that belongs to a store.
  static std::string path_in(std::string_view store);

  [[nodiscard]] Rows query(std::string_view sql, Values values = {}) {
    return {*this, sql, values};
  }

  /// Runs one statement to its end, and returns how many rows it changed.
  int64_t execute(std::string_view sql, Values values = {});

  /// Differs from its last value if another connection has written since.
  int64_t outside_version();

 private:
  friend class Rows;
  friend class Transaction;

  static constexpr std::string_view kInMemory = ":memory:";

  void migrate();
  void check(int status) const;

  std::string path_;
  std::recursive_mutex mutex_;
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> connection_;
};

/// Statements that take effect together, or else not at all. They cannot be nested.
class Transaction {
 public:
  enum class Mode {
    kRead,   ///< Sees one state throughout, and holds up no other process.
    kWrite,  ///< Waits for other writers first.
  };

  explicit Transaction(Database& database, Mode mode = Mode::kWrite);

  /// Undoes what was not committed.
  ~Transaction();

  void commit() { database_.execute("COMMIT"); }

 private:
  Database& database_;
  std::unique_lock<std::recursive_mutex> lock_;
};

}  // namespace trawl::state
