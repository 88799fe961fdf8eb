#pragma once

#include <string>
#include <vector>

#include "state/records.h"
#include "value/json_reader.h"

namespace trawl::engine {

/// The columns and key of a user's table.
class TableSchema {
 public:
  static constexpr size_t kMostColumns = 200;

  /// Throws an Error of kind kUsage that says what is wrong with the names, columns or key.
  explicit TableSchema(const state::Set& table);
  TableSchema(const TableSchema&) = delete;

  /// A column outside the key may be null, unless it is a list.
  TypeRef row_type() const { return rows_type_->element; }
  TypeRef rows_type() const { return rows_type_; }
  const std::vector<size_t>& key() const { return key_; }

  /// The key of a row: the text of its one key column, or else a JSON array of them.
  std::string key_of(const Word* row) const;

 private:
  TypeRef parse_type(std::string_view text);

  TypePool types_;
  TypeRef rows_type_ = nullptr;
  std::vector<size_t> key_;
};

/// A row as the state file holds it. Throws an Error of kind kInput if it is damaged.
Word read_row(JsonReader& reader, const TableSchema& schema, std::string_view body, Arena& arena);

}  // namespace trawl::engine
