#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "state/database.h"

// The mutable records of a store's sets. Times are milliseconds since 1970.

namespace trawl::state {

struct Set {
  std::string name;
  std::string columns;  ///< Empty for a set of the snapshot.
  std::string key;
  std::optional<int64_t> ttl;  ///< For new records.
  int64_t stamp = 0;           ///< Another after each change; 0 before any.

  bool is_table() const { return !columns.empty(); }
};

struct Record {
  std::string key;
  std::string body;  ///< JSON.
  int64_t generation = 0;
  int64_t updated = 0;
  std::optional<int64_t> expires;
};

/// The sets as they are at one moment. Calls that belong together go in one Transaction.
class Records {
 public:
  Records(Database& database, int64_t now) : database_(database), now_(now) {}

  int64_t now() const { return now_; }

  /// In order of name.
  std::vector<Set> sets() const;

  /// Each returns false if a set of that name is there already, or no table is.
  bool create(const Set& table) const;
  bool drop(std::string_view table) const;

  // A record that has expired is not there.
  std::optional<Record> find(std::string_view set, std::string_view key) const;
  void for_each(std::string_view set, const std::function<void(Record)>& visit) const;
  int64_t count(std::string_view set) const;
  std::optional<int64_t> next_expiry(std::string_view set) const;

  void put(std::string_view set, const Record& record) const;
  void erase(std::string_view set, std::string_view key) const;

  /// Must end the changes to a set. It also clears out the records that have expired.
  void stamp(std::string_view set) const;

 private:
  Database& database_;
  int64_t now_;
};

}  // namespace trawl::state
