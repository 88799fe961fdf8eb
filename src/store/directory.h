#pragma once

#include <memory>

#include "store/column_tree.h"
#include "store/stored_array.h"

namespace trawl::store {

/// Matches the columns that a file describes with those of today's data model.
class Directory {
 public:
  Directory(const MappedFile& file, const StringHeap& heap);

  /// The array of a column that has `rows` rows. If the file has none, every row is its fill.
  std::unique_ptr<StoredArray> open(ColumnId column, uint32_t rows) const;

 private:
  std::string_view text(TextEntry entry) const;
  std::optional<ColumnEntry> find(std::string_view path) const;
  std::unique_ptr<StoredArray> open_with_table(const ColumnEntry& entry,
                                               const Domain& domain) const;
  std::unique_ptr<StoredArray> open_renumbered(const ColumnEntry& entry, TypeRef type) const;

  const MappedFile& file_;
  const StringHeap& heap_;
  const char* entries_;
  std::string_view texts_;
};

}  // namespace trawl::store
