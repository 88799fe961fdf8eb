#include "state/records.h"

namespace trawl::state {
namespace {

constexpr const char* kSelect =
    "SELECT key, body, generation, updated, expires FROM records "
    "WHERE set_name = ? AND (expires IS NULL OR expires > ?)";

std::optional<int64_t> optional_integer(const Rows& rows, int column) {
  return rows.is_null(column) ? std::nullopt : std::optional(rows.integer(column));
}

Value value_of(std::optional<int64_t> number) { return number ? Value(*number) : nullptr; }

Record record_in(const Rows& rows) {
  return {rows.text(0), rows.text(1), rows.integer(2), rows.integer(3), optional_integer(rows, 4)};
}

}  // namespace

std::vector<Set> Records::sets() const {
  std::vector<Set> all;
  for (Rows rows = database_.query("SELECT name, columns, key, ttl, stamp FROM sets ORDER BY name");
       rows.next();) {
    all.push_back(
        {rows.text(0), rows.text(1), rows.text(2), optional_integer(rows, 3), rows.integer(4)});
  }
  return all;
}

bool Records::create(const Set& table) const {
  return database_.execute("INSERT OR IGNORE INTO sets VALUES (?, ?, ?, ?, random() | 1)",
                           {table.name, table.columns, table.key, value_of(table.ttl)}) > 0;
}

bool Records::drop(std::string_view table) const {
  return database_.execute("DELETE FROM sets WHERE name = ? AND columns != ''", {table}) > 0;
}

std::optional<Record> Records::find(std::string_view set, std::string_view key) const {
  Rows rows = database_.query(std::string(kSelect) + " AND key = ?", {set, now_, key});
  return rows.next() ? std::optional(record_in(rows)) : std::nullopt;
}

void Records::for_each(std::string_view set, const std::function<void(Record)>& visit) const {
  for (Rows rows = database_.query(kSelect, {set, now_}); rows.next();) visit(record_in(rows));
}

int64_t Records::count(std::string_view set) const {
  Rows rows = database_.query("SELECT count(*) FROM (" + std::string(kSelect) + ")", {set, now_});
  return rows.next() ? rows.integer(0) : 0;
}

std::optional<int64_t> Records::next_expiry(std::string_view set) const {
  Rows rows = database_.query("SELECT min(expires) FROM records WHERE set_name = ? AND expires > ?",
                              {set, now_});
  return rows.next() ? optional_integer(rows, 0) : std::nullopt;
}

void Records::put(std::string_view set, const Record& record) const {
  database_.execute(
      "INSERT OR REPLACE INTO records VALUES (?, ?, ?, ?, ?, ?)",
      {set, record.key, record.body, record.generation, record.updated, value_of(record.expires)});
}

void Records::erase(std::string_view set, std::string_view key) const {
  database_.execute("DELETE FROM records WHERE set_name = ? AND key = ?", {set, key});
}

void Records::stamp(std::string_view set) const {
  database_.execute("DELETE FROM records WHERE set_name = ? AND expires <= ?", {set, now_});
  database_.execute("UPDATE sets SET stamp = random() | 1 WHERE name = ?", {set});
}

}  // namespace trawl::state
