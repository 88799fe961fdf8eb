#pragma once

#include <memory>
#include <unordered_map>

#include "engine/dataset.h"
#include "engine/sets/notes.h"
#include "engine/sets/table_schema.h"
#include "store/overlay.h"

namespace trawl::engine {

/// The mutable records of one set at one moment, in memory. Safe on any thread.
class LoadedSet : public std::enable_shared_from_this<LoadedSet> {
 public:
  /// `schema` is null unless the set is a table.
  LoadedSet(const state::Records& records, SetVersion version,
            std::shared_ptr<const TableSchema> schema);

  const SetVersion& version() const { return version_; }

  /// Makes the view show this set: its notes on the records of `snapshot`, which must outlive the
  /// overlay, or else its rows as the next extension.
  void add_to(store::Overlay& overlay, const View& snapshot) const;

  /// Of a table's row.
  RecordFacts facts(uint32_t row) const { return facts_of(entries_[row]); }

  /// Of a device or an endpoint; nothing if it has no notes.
  std::optional<RecordFacts> facts(std::string_view name) const;

 private:
  struct Entry {
    state::Record record;  ///< Without its body.
    Word row = kNull;      ///< In a table.
    Notes notes;           ///< Otherwise.
  };

  RecordFacts facts_of(const Entry& entry) const;
  void sort_rows();

  /// Replaces a field of each record of the snapshot that has notes with what `change` makes of it.
  template <class Change>
  void replace(std::string_view field, store::Overlay& overlay, const View& snapshot,
               Change change) const;

  SetVersion version_;
  std::shared_ptr<const TableSchema> schema_;
  Arena arena_;
  std::vector<Entry> entries_;  ///< A table's are in the order of their keys.
  std::unordered_map<std::string_view, const Entry*> by_name_;
};

}  // namespace trawl::engine
