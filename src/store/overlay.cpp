#include "store/overlay.h"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "store/column_tree.h"
#include "store/sorted_rows.h"
#include "value/forwarding_view.h"

namespace trawl::store {
namespace {

/// Runs work once, unless it throws.
class Once {
 public:
  template <class Work>
  void run(Work work) {
    if (done_.load(std::memory_order_acquire)) return;
    const std::scoped_lock lock(mutex_);
    if (done_) return;
    work();
    done_ = true;
  }

 private:
  std::atomic<bool> done_ = false;
  std::mutex mutex_;
};

/// Columns that are loaded together.
struct Part {
  Part(ColumnId first, Overlay::Load values) : root(first), load(std::move(values)) {}

  ColumnId root;
  Overlay::Load load;
  Once loaded;
  Arena arena;
};

struct MemoryColumn {
  TypeRef type = nullptr;
  ColumnId parent = 0;
  std::vector<ColumnId> children;  ///< A record's fields, or a list's element.
  Part* part = nullptr;            ///< Null for a record that only leads to others.

  std::vector<Word> words;   ///< What reading each row gives.
  std::vector<Word> bounds;  ///< Of a list.
  bool has_nulls = false;

  Once sorted;
  std::vector<uint32_t> sorted_rows;

  bool is_scalar() const { return !type->is(TypeKind::kRecord) && !type->is_collection(); }
};

class OverlayView final : public ForwardingView {
 public:
  OverlayView(std::shared_ptr<const View> base, Overlay overlay)
      : ForwardingView(std::move(base)),
        overlay_(std::move(overlay)),
        columns_(column_tree().size()) {
    for (const auto& [column, load] : overlay_.replacements) {
      const ColumnSpec& spec = column_tree()[column];
      lay_out(column, spec.type, spec.parent, &parts_.emplace_back(column, load));
    }
    if (overlay_.catalog != nullptr) lay_out_extensions();
  }

  ColumnInfo info(ColumnId id) const override {
    if (id == kNetworkColumn && overlay_.catalog != nullptr)
      return {overlay_.catalog->network(), 1, false, true};
    const MemoryColumn* column = loaded(id);
    if (column == nullptr) return inner().info(id);
    return {column->type, static_cast<uint32_t>(column->words.size()), column->has_nulls,
            !column->is_scalar() && !column->has_nulls};
  }

  ColumnId field_column(ColumnId record, size_t field) const override {
    return columns_[record] != nullptr ? columns_[record]->children[field]
                                       : inner().field_column(record, field);
  }

  ColumnId element_column(ColumnId list) const override {
    return columns_[list] != nullptr ? columns_[list]->children[0] : inner().element_column(list);
  }

  Word parent(Word stored) const override {
    const MemoryColumn* column = columns_[column_of(stored)].get();
    if (column == nullptr) return inner().parent(stored);
    const MemoryColumn* above = loaded(column->parent);
    if (above == nullptr || !above->type->is_collection())
      return stored_row(column->parent, row_of(stored));
    return stored_row(
        column->parent,
        std::ranges::upper_bound(above->bounds, Word{row_of(stored)}) - above->bounds.begin() - 1);
  }

  void read_run(ColumnId id, uint32_t first, std::span<Word> out, Arena& arena) const override {
    const MemoryColumn* column = loaded(id);
    if (column == nullptr) return inner().read_run(id, first, out, arena);
    std::copy_n(column->words.begin() + first, out.size(), out.begin());
  }

  void read_at(ColumnId id, std::span<const Word> rows, Word* out, Arena& arena) const override {
    const MemoryColumn* column = loaded(id);
    if (column == nullptr) return inner().read_at(id, rows, out, arena);
    for (const Word row : rows) *out++ = column->words[row_of(row)];
  }

  void bounds_run(ColumnId list, uint32_t first, std::span<Word> out) const override {
    const MemoryColumn* column = loaded(list);
    if (column == nullptr) return inner().bounds_run(list, first, out);
    std::copy_n(column->bounds.begin() + first, out.size(), out.begin());
  }

  void bounds_at(ColumnId list, std::span<const Word> rows, Word* begins,
                 Word* ends) const override {
    const MemoryColumn* column = loaded(list);
    if (column == nullptr) return inner().bounds_at(list, rows, begins, ends);
    for (const Word row : rows) {
      *begins++ = column->bounds[row_of(row)];
      *ends++ = column->bounds[row_of(row) + 1];
    }
  }

  std::optional<std::vector<uint32_t>> find_rows(ColumnId id, std::span<const ValueRange> ranges,
                                                 size_t most) const override {
    MemoryColumn* column = loaded(id);
    if (column == nullptr) return inner().find_rows(id, ranges, most);
    column->sorted.run([&] { column->sorted_rows = sorted_rows(*this, id); });
    return search_sorted(
        *this, id, [&](uint32_t position) { return column->sorted_rows[position]; }, ranges, most);
  }

  std::optional<RecordFacts> facts(Word stored) const override {
    if (const MemoryColumn* column = columns_[column_of(stored)].get()) {
      const auto value = std::ranges::find(extension_values_, column->parent);
      if (value == extension_values_.end() || !overlay_.extension_facts ||
          !columns_[*value]->type->is_collection())
        return std::nullopt;
      return overlay_.extension_facts(value - extension_values_.begin(), row_of(stored));
    }
    std::optional<RecordFacts> known = inner().facts(stored);
    if (known && overlay_.amend_facts) overlay_.amend_facts(*known);
    return known;
  }

 private:
  ColumnId new_id() {
    columns_.emplace_back();
    return static_cast<ColumnId>(columns_.size() - 1);
  }

  MemoryColumn& add(ColumnId id, TypeRef type, ColumnId parent, Part* part) {
    columns_[id] = std::make_unique<MemoryColumn>(type, parent, std::vector<ColumnId>(), part);
    return *columns_[id];
  }

  /// A place that the data model has keeps its id, and so do those beneath it.
  void lay_out(ColumnId id, TypeRef type, ColumnId parent, Part* part) {
    MemoryColumn& column = add(id, type, parent, part);
    const bool is_new = id >= column_tree().size();
    if (type->is_collection()) {
      column.children = {is_new ? new_id() : inner().element_column(id)};
      lay_out(column.children[0], type->element, id, part);
    }
    for (size_t i = 0; type->is(TypeKind::kRecord) && i < type->fields.size(); ++i) {
      column.children.push_back(is_new ? new_id() : inner().field_column(id, i));
      lay_out(column.children[i], type->fields[i].type, id, part);
    }
  }

  /// An extension of another overlay beneath this one keeps its ids.
  void leave_to_base(ColumnId id, TypeRef type) {
    if (id >= columns_.size()) columns_.resize(id + 1);
    if (type->is_collection()) leave_to_base(inner().element_column(id), type->element);
    for (size_t i = 0; type->is(TypeKind::kRecord) && i < type->fields.size(); ++i)
      leave_to_base(inner().field_column(id, i), type->fields[i].type);
  }

  void lay_out_extensions() {
    const TypeRef network = overlay_.catalog->network();
    const size_t field = *network->find("extensions");
    const auto add_way = [&](ColumnId id, TypeRef type, ColumnId parent) -> MemoryColumn& {
      MemoryColumn& way = add(id, type, parent, nullptr);
      way.words = {stored_row(id, 0)};
      return way;
    };
    const ColumnId all = inner().field_column(kNetworkColumn, field);
    MemoryColumn& holder = add_way(all, network->fields[field].type, kNetworkColumn);
    const size_t below = inner().info(all).type->fields.size();
    for (size_t i = 0; i < below; ++i)
      leave_to_base(holder.children.emplace_back(inner().field_column(all, i)),
                    holder.type->fields[i].type);
    for (size_t i = 0; i < overlay_.extensions.size(); ++i) {
      const ColumnId one = holder.children.emplace_back(new_id());
      const ColumnId value = extension_values_.emplace_back(new_id());
      const TypeRef type = holder.type->fields[below + i].type;
      add_way(one, type, all).children = {value};
      lay_out(value, type->fields[0].type, one,
              &parts_.emplace_back(value, overlay_.extensions[i]));
    }
  }

  /// Null for a column of the snapshot.
  MemoryColumn* loaded(ColumnId id) const {
    MemoryColumn* column = columns_[id].get();
    if (column == nullptr || column->part == nullptr) return column;
    Part& part = *column->part;
    part.loaded.run([&] { fill(part.root, part.load(part.arena)); });
    return column;
  }

  /// Takes boxed values apart.
  void fill(ColumnId id, std::vector<Word> values) const {
    MemoryColumn& column = *columns_[id];
    if (column.type->is_collection()) {
      std::vector<Word> elements;
      column.bounds = {0};
      for (const Word list : values) {
        if (list != kNull) std::ranges::copy(boxed_items(list), std::back_inserter(elements));
        column.bounds.push_back(std::ssize(elements));
      }
      fill(column.children[0], std::move(elements));
    } else if (column.type->is(TypeKind::kRecord)) {
      for (size_t i = 0; i < column.children.size(); ++i) {
        std::vector<Word> fields(values.size());
        std::ranges::transform(values, fields.begin(), [&](Word record) {
          return record == kNull ? kNull : boxed_fields(record)[i];
        });
        fill(column.children[i], std::move(fields));
      }
    }
    for (size_t row = 0; row < values.size(); ++row) {
      Word& value = values[row];
      if (value == kNull) {
        column.has_nulls = true;
      } else if (!column.is_scalar()) {
        value = stored_row(id, row);
      } else if (column.type->is(TypeKind::kString) && is_boxed(value)) {
        value = inner().find_text(bytes_of(value)).value_or(value);
      }
    }
    column.words = std::move(values);
  }

  Overlay overlay_;
  std::deque<Part> parts_;
  std::vector<std::unique_ptr<MemoryColumn>> columns_;  ///< By id; null for the snapshot's own.
  std::vector<ColumnId> extension_values_;
};

}  // namespace

std::shared_ptr<const View> with_overlay(std::shared_ptr<const View> base, Overlay overlay) {
  return std::make_shared<OverlayView>(std::move(base), std::move(overlay));
}

}  // namespace trawl::store
