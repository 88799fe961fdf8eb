#pragma once

#include "output/table.h"

namespace trawl::engine {

/// The rows added, removed and changed between two results of one query, in order of key.
class Difference {
 public:
  /// A row of either table, or of both.
  struct Change {
    std::optional<size_t> before;
    std::optional<size_t> after;

    std::string_view name() const { return !before ? "added" : !after ? "removed" : "changed"; }
  };

  /// The fewest leftmost columns that tell the rows of each table apart; none if even all do not.
  static std::vector<uint32_t> leftmost_key(const output::Table& before,
                                            const output::Table& after);

  /// `key` names the columns that identify a row. Without any, a row is its own key, repeats
  /// count, and none is ever changed. The tables must outlive this and the tables that it makes.
  Difference(const output::Table& before, const output::Table& after, std::vector<uint32_t> key);

  bool empty() const { return changes_.empty(); }
  const std::vector<Change>& changes() const { return changes_; }

  /// As in "1 added, 0 removed, 2 changed".
  std::string summary() const;

  // Each has the column `change`, then the query's.

  /// With a key, the last column is `before`: for a changed row, a record of its other old values.
  output::Table with_old_values() const;

  /// As text, in which a changed cell reads `1500 → 9000`.
  output::Table with_arrows() const;

 private:
  bool differs(const Change& change, size_t column) const;
  std::string unused_name(std::string name) const;

  const output::Table& before_;
  const output::Table& after_;
  std::vector<uint32_t> others_;  ///< The columns outside the key.
  std::vector<Change> changes_;
};

}  // namespace trawl::engine
