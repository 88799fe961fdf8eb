#pragma once

#include <map>
#include <variant>

#include "engine/sets/notes.h"
#include "engine/sets/table_schema.h"
#include "engine/update/update_request.h"

namespace trawl::engine {

// A record while it is being changed. What cannot be done throws an Error of kind kUsage if that is
// so for any record of the set, and of kind kRun if it depends on this one's values.

/// What can be changed of a record, as text, by the name that an Operation has for it.
using FieldTexts = std::map<std::string, std::string>;

/// A device or an endpoint.
struct NotesDraft {
  Notes notes;
  std::vector<std::string> own_tags;  ///< The snapshot's.
  std::optional<std::string> own_location;

  std::vector<std::string> tags() const { return notes.tags_given(own_tags); }
  std::optional<std::string> location() const {
    return notes.location ? notes.location : own_location;
  }

  void apply(const Operation& operation);
  std::string body() const { return notes.to_json(); }
  FieldTexts texts() const;
};

/// A row of a table.
struct RowDraft {
  const TableSchema& schema;
  std::span<Word> cells;
  Arena& arena;

  /// A row in which everything is null or empty.
  static RowDraft blank(const TableSchema& schema, Arena& arena);

  /// Null in a list column is the empty list, and an element of a list cannot be null.
  void put(size_t column, Word value) const;

  void apply(const Operation& operation) const;
  std::string body() const;
  FieldTexts texts() const;
};

using Draft = std::variant<NotesDraft, RowDraft>;

}  // namespace trawl::engine
