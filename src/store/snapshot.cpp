#include "store/snapshot.h"

#include <fmt/core.h>

#include <algorithm>
#include <mutex>

#include "base/vectorize.h"
#include "store/body_blocks.h"
#include "store/directory.h"
#include "store/sorted_rows.h"
#include "value/sets.h"
#include "vector/selection.h"

namespace trawl::store {
namespace {

TRAWL_VECTORIZE void refer_to(ColumnId column, std::span<const Word> rows, Word* out) noexcept {
  for (size_t i = 0; i < rows.size(); ++i) out[i] = stored_row(column, row_of(rows[i]));
}

/// Replaces each word of `out` that is not null with a reference to its row.
TRAWL_VECTORIZE void refer_unless_null(ColumnId column, std::span<const Word> rows,
                                       Word* out) noexcept {
  for (size_t i = 0; i < rows.size(); ++i) {
    const Word row = stored_row(column, row_of(rows[i]));
    out[i] = out[i] == kNull ? kNull : row;
  }
}

class MappedSnapshot final : public Snapshot {
 public:
  explicit MappedSnapshot(const File& file)
      : file_(file), heap_(file_), directory_(file_, heap_), arrays_(tree_.size()) {}

  SnapshotSummary summary() const override {
    const FileHeader& header = file_.header();
    return {fmt::format("{:016x}", header.id), {header.created}, header.devices, header.file_bytes};
  }

  Word network() const override { return stored_row(kNetworkColumn, 0); }

  ColumnInfo info(ColumnId column) const override {
    const ColumnSpec& spec = tree_[column];
    const uint32_t rows = rows_of(column);
    const bool has_nulls = rows > 0 && array(column).has_nulls();
    const bool references = spec.role == Role::kRecord || spec.role == Role::kList;
    return {spec.type, rows, has_nulls, references && !has_nulls, spec.bulky};
  }

  ColumnId field_column(ColumnId record, size_t field) const override {
    return tree_[record].first_child + field;
  }

  ColumnId element_column(ColumnId list) const override { return tree_[list].element; }

  Word parent(Word stored) const override {
    const ColumnId column = column_of(stored);
    if (column == kNetworkColumn) return kNull;
    const ColumnId above = tree_[column].parent;
    if (tree_[above].role == Role::kList) return stored_row(above, row_holding(above, stored));
    const Word owner = stored_row(above, row_of(stored));
    return tree_[above].role == Role::kOneOf ? parent(owner) : owner;
  }

  void read_run(ColumnId column, uint32_t first, std::span<Word> out, Arena& arena) const override {
    const Role role = tree_[column].role;
    if (role == Role::kScalar) return array(column).read_run(first, out);
    count_from(stored_row(column, first), out);
    if (needs_reading(column)) read_at(column, out, out.data(), arena);
  }

  void read_at(ColumnId column, std::span<const Word> rows, Word* out,
               Arena& arena) const override {
    const Role role = tree_[column].role;
    if (role == Role::kScalar) return array(column).read_at(rows, out);
    if (role == Role::kBody) {
      array(column).read_at(rows, out);
      return load_bodies(file_, {out, rows.size()}, arena);
    }
    if (!needs_reading(column)) return refer_to(column, rows, out);
    read_composites(column, rows, out, arena);
  }

  void bounds_run(ColumnId list, uint32_t first, std::span<Word> out) const override {
    offsets(list).read_run(first, out);
  }

  void bounds_at(ColumnId list, std::span<const Word> rows, Word* begins,
                 Word* ends) const override {
    // Either may be `rows`, and is then written last.
    if (ends != rows.data()) offsets(list).read_at(rows, ends, 1);
    offsets(list).read_at(rows, begins);
    if (ends == rows.data()) offsets(list).read_at(rows, ends, 1);
  }

  std::optional<Word> find_text(std::string_view text) const override { return heap_.find(text); }

  TextRange texts_starting(std::string_view prefix) const override {
    return heap_.starting_with(prefix);
  }

  std::optional<std::vector<uint32_t>> find_rows(ColumnId column,
                                                 std::span<const ValueRange> ranges,
                                                 size_t most) const override {
    // The primary index is the order in which devices are stored.
    if (tree_[column].parent != device_column() || !tree_[column].field->key) return std::nullopt;
    return search_sorted(*this, column, std::identity(), ranges, most);
  }

  std::optional<RecordFacts> facts(Word stored) const override {
    const ColumnSpec& spec = tree_[column_of(stored)];
    const ColumnSpec& list = tree_[spec.parent];
    if (list.role != Role::kList || list.parent != kNetworkColumn ||
        std::ranges::count(kSnapshotSets, list.field->name) == 0) {
      return std::nullopt;
    }
    Word name = kNull;
    array(spec.first_child + *spec.type->find("name")).read_run(row_of(stored), {&name, 1});
    return RecordFacts{list.field->name, bytes_of(name), 0, file_.header().created * 1000};
  }

 private:
  const StoredArray& array(ColumnId column) const {
    const StoredArray* known = arrays_[column].load(std::memory_order_acquire);
    return known != nullptr ? *known : open_array(column);
  }

  [[gnu::noinline]] const StoredArray& open_array(ColumnId column) const {
    std::unique_ptr<StoredArray> opened = directory_.open(column, rows_of(column));
    const std::scoped_lock lock(mutex_);
    if (arrays_[column] == nullptr) arrays_[column] = owned_.emplace_back(std::move(opened)).get();
    return *arrays_[column];
  }

  const StoredArray& offsets(ColumnId list) const { return array(tree_[list].first_child); }

  uint32_t rows_of(ColumnId column) const {
    const ColumnId table = tree_[column].table;
    if (table == kNetworkColumn) return 1;
    const auto rows = static_cast<uint32_t>(offsets(tree_[table].parent).frame().inline_count - 1);
    file_.require(rows == 0 || !is_too_deep(tree_[table]), "its lines nest too deeply");
    return rows;
  }

  /// Whether a row of a column that is not scalar can be anything but a reference to itself.
  bool needs_reading(ColumnId column) const {
    const Role role = tree_[column].role;
    return role == Role::kBody || role == Role::kOneOf || array(column).has_nulls();
  }

  /// Reads OneOfs, or records and lists that may be null.
  void read_composites(ColumnId column, std::span<const Word> rows, Word* out, Arena& arena) const {
    std::array<Word, 256> copy;  // `out` may be `rows`.
    for (size_t done = 0; done < rows.size(); done += copy.size()) {
      const std::span<Word> some(copy.data(), std::min(copy.size(), rows.size() - done));
      std::copy_n(&rows[done], some.size(), some.begin());
      array(column).read_at(some, out + done);
      if (tree_[column].role == Role::kOneOf) {
        box_alternatives(column, some, out + done, arena);
      } else {
        refer_unless_null(column, some, out + done);
      }
    }
  }

  /// Replaces each index in `words` whose alternative carries a value.
  void box_alternatives(ColumnId column, std::span<const Word> rows, Word* words,
                        Arena& arena) const {
    const ColumnSpec& spec = tree_[column];
    for (size_t i = 0; i < rows.size(); ++i) {
      if (words[i] == kNull || spec.type->fields[words[i]].type == nullptr) continue;
      Word carried = kNull;
      read_at(spec.first_child + words[i], rows.subspan(i, 1), &carried, arena);
      words[i] = make_alternative(arena, words[i], carried);
    }
  }

  /// The row of `list` that `element` belongs to: the last one that starts at or before it.
  uint32_t row_holding(ColumnId list, Word element) const {
    uint32_t low = 0;
    for (uint32_t high = rows_of(list); high - low > 1;) {
      const uint32_t middle = low + (high - low) / 2;
      Word start = 0;
      offsets(list).read_run(middle, {&start, 1});
      (start <= row_of(element) ? low : high) = middle;
    }
    return low;
  }

  std::span<const ColumnSpec> tree_ = column_tree();
  MappedFile file_;
  StringHeap heap_;
  Directory directory_;
  mutable std::vector<std::atomic<const StoredArray*>> arrays_;  ///< Null until first used.
  mutable std::vector<std::unique_ptr<StoredArray>> owned_;
  mutable std::mutex mutex_;  ///< For changes to either.
};

}  // namespace

std::shared_ptr<const Snapshot> Snapshot::open(const File& file) {
  return std::make_shared<MappedSnapshot>(file);
}

}  // namespace trawl::store
