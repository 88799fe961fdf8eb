#pragma once

#include <atomic>
#include <deque>
#include <set>
#include <span>
#include <string>
#include <unordered_map>
#include <vector>

#include "ingest/report.h"

namespace trawl::ingest {

/// The user's table of each device's site and tags (docs/snapshots.md).
class Inventory {
 public:
  struct Entry {
    std::string name;
    uint64_t line = 0;
    std::string site;
    std::set<std::string> tags;
    mutable std::atomic<bool> matched = false;
  };

  /// Reads CSV as spreadsheets save it. Throws an Error of kind kInput, with the line.
  Inventory(std::string path, std::string bytes);

  /// The entry for a device, which has these names, best first; otherwise null. Safe on any thread.
  const Entry* match(std::span<const std::string_view> names) const;

  /// Of the entries that have matched.
  std::set<std::string> sites() const;

  /// The columns that were ignored, and the entries that have not matched.
  std::vector<Note> notes() const;

 private:
  struct Row {
    uint64_t line;
    std::vector<std::string> cells;
  };
  struct Columns;

  void read_rows(std::span<const Row> rows);
  void add(const Row& row, const Columns& columns);
  const Entry* find(std::string_view name, bool loosely) const;
  [[noreturn]] void reject(uint64_t line, std::string_view reason) const;

  std::string path_;
  std::deque<Entry> entries_;
  std::unordered_map<std::string, Entry*> by_name_;        ///< In lower case.
  std::unordered_map<std::string, Entry*> by_short_name_;  ///< Null where several share one.
  std::vector<Note> notes_;
};

}  // namespace trawl::ingest
